//! A program can tell the causes of errors apart without reading their messages.

use throng::effect::{Body, Cloth, ClothDesc, EffectDefect, Effects, Emitter, Pin, Place, Shape, Sprite};
use throng::glam::Vec3;
use throng::ik::Aim;
use throng::model::{ClipId, Image, JointId, Material, MaterialId, MorphId, PartId};
use throng::{Anchor, Capacity, ModelItem, Play, Refusal, Scene, SceneError, Spawn, Steering, Transform};

use crate::{HAND, Stage};

#[track_caller]
fn assert_refused<T>(outcome: Result<T, SceneError>, reason: Refusal) {
    assert_eq!(outcome.err(), Some(SceneError::Refused { reason }));
}

#[test]
fn a_call_that_does_not_suit_the_character_says_why() {
    let stage = Stage::new();
    let graph = stage.graph();
    let Stage { mut scene, model, hero, other, .. } = stage;
    assert_refused(scene.trigger(hero, "wave"), Refusal::NoGraph);
    assert_refused(scene.aim(hero, "reach", Aim::at(Vec3::X)), Refusal::NoIk);
    assert_refused(scene.remove_body(hero), Refusal::NoBody);
    assert_refused(scene.wear(other, hero), Refusal::NotWearable);

    scene.start_graph(hero, &graph, 0.0).unwrap();
    assert_refused(scene.pause(hero), Refusal::RunsGraph);
    assert_refused(scene.pose(hero), Refusal::OnlyOnDevice);

    scene.attach(other, hero, HAND, Transform::IDENTITY).unwrap();
    assert_refused(scene.attach(hero, other, HAND, Transform::IDENTITY), Refusal::AttachmentCycle);
    assert_refused(scene.steer(other, Steering::velocity(Vec3::X)), Refusal::SteerAttached);
    assert_refused(scene.add_body(other, Body::default()), Refusal::BodyOnMovedCharacter);

    let ball = scene.spawn(model, Spawn::at(Vec3::Y)).unwrap();
    scene.add_body(ball, Body::default()).unwrap();
    assert_refused(scene.steer(ball, Steering::velocity(Vec3::X)), Refusal::SteerBody);
    assert_refused(scene.attach(ball, hero, HAND, Transform::IDENTITY), Refusal::AttachBody);
}

#[test]
fn a_call_that_does_not_suit_the_emitter_says_why() {
    let Stage { mut scene, model, .. } = Stage::new();
    let marker = Anchor::Marker { model, name: "step".into(), joint: None, range_m: 9.0 };
    let dust = scene.add_emitter_on(Emitter::default(), marker).unwrap();
    assert_refused(scene.burst(dust, 1), Refusal::BurstOnMarker);

    let mut emitter = Emitter::default();
    emitter.sprite = Some(Sprite::named("spark.png"));
    assert_refused(scene.add_emitter(emitter.clone()), Refusal::SpriteNotLoaded);
    emitter.shape = Shape::Surface;
    assert_refused(scene.add_emitter(emitter), Refusal::NoSurface);
}

#[test]
fn a_read_back_from_a_scene_that_is_never_drawn_fails_and_does_not_wait_for_ever() {
    let Stage { mut scene, hero, .. } = Stage::new();
    let pending = scene.read_joint(hero, HAND).unwrap();
    assert_eq!(pending.get(), None);
    drop(scene);
    assert_eq!(pending.get(), Some(Err(&Refusal::FrameNotFinished.into())));
}

#[test]
fn an_index_past_the_model_s_gives_its_kind_and_the_count() {
    let Stage { mut scene, hero, .. } = Stage::new();
    let missing = |kind, count| Some(SceneError::NotInModel { model: "arm".into(), kind, index: 9, count });
    assert_eq!(scene.play(hero, Play::new(ClipId::new(9))).err(), missing(ModelItem::Clip, 1));
    assert_eq!(scene.joint_transform(hero, JointId::new(9)).err(), missing(ModelItem::Joint, 3));
    assert_eq!(scene.morph(hero, MorphId::new(9)).err(), missing(ModelItem::Morph, 1));
    assert_eq!(scene.material_tint(hero, MaterialId::new(9)).err(), missing(ModelItem::Material, 2));
    assert_eq!(scene.is_part_hidden(hero, PartId::new(9)).err(), missing(ModelItem::Part, 2));
}

#[test]
fn a_graph_of_another_copy_of_the_model_is_refused() {
    let graph = Stage::new().graph();
    let Stage { mut scene, hero, .. } = Stage::new();
    assert!(matches!(scene.start_graph(hero, &graph, 0.0), Err(SceneError::OtherModel { .. })));
}

#[test]
fn a_scene_without_a_device_has_the_limits_that_it_states() {
    let Stage { mut scene, model, .. } = Stage::new();
    let limit = scene.character_limit();
    assert_eq!(limit / 100_000, 16);
    let outcome = scene.spawn_many(model, std::iter::repeat_n(Spawn::at(Vec3::ZERO), limit));
    assert_eq!(outcome, Err(SceneError::Full { wanted: limit + 2, limit }));

    let mut scene = Scene::new();
    let error = (0..=65_536).find_map(|_| scene.add_emitter(Emitter::default()).err());
    assert_eq!(error, Some(SceneError::TooMany { what: Capacity::Emitters, wanted: 65_537, limit: 65_536 }));
}

#[test]
fn a_mistake_in_an_effects_file_has_a_defect_and_keys() {
    let read = |line: &str| Effects::from_toml(&format!("version = 1\n{line}"));
    let error = read("bodies.crate.mass_kg = 0").unwrap_err();
    assert!(matches!(error.defect(), EffectDefect::Value(SceneError::Invalid { field: "mass_kg", .. })), "{error}");
    assert_eq!(error.keys(), ["bodies", "crate", "mass_kg"]);
    assert!(matches!(read("bodies = 3").unwrap_err().defect(), EffectDefect::File(_)));
    assert_eq!(read("emitters.a.sprite = 'a.png'").unwrap_err().defect(), &EffectDefect::SpriteInText);

    let error = read("bodies.crate = {}").unwrap().body("barrel").unwrap_err();
    assert!(matches!(error.defect(), EffectDefect::UnknownName { kind: "body", .. }));
    assert_eq!(error.to_string(), r#"there is no body named "barrel"; there are ["crate"]"#);
}

#[test]
fn a_sprite_that_cannot_be_used_has_a_defect() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("effects.toml");
    let load = |sprite: &str| {
        std::fs::write(&path, format!("version = 1\nemitters.a.sprite = '{sprite}'")).unwrap();
        Effects::load(&path).unwrap_err()
    };
    assert!(matches!(load("../a.png").defect(), EffectDefect::SpriteOutsideFolder { .. }));
    let error = load("a.png");
    assert!(matches!(error.defect(), EffectDefect::SpriteFile { .. }));
    assert!(error.to_string().contains("effects.toml: line 2: emitters.a.sprite: "), "{error}");

    let error = Sprite::new(&Image::new("short", 2, 2, vec![0; 4])).unwrap_err();
    assert!(matches!(error.defect(), EffectDefect::SpriteSize { width: 2, height: 2, bytes: 4, .. }));
}

#[test]
fn a_cloth_whose_joint_cannot_be_found_has_a_defect() {
    let Stage { prepared, .. } = Stage::new();
    let mut desc = ClothDesc::default();
    desc.pins = vec![Pin::to_joint(Place::Top, "neck")];
    let build = |wearer| Cloth::new(&desc, Material::default(), None, wearer).unwrap_err();
    assert!(matches!(build(None).defect(), EffectDefect::NoWearer { .. }));
    assert!(matches!(build(Some(prepared.model())).defect(), EffectDefect::NotInModel(_)));
}
