//! `crowd`, `view`, `demo` and `run`, which differ only in where their scene comes from.

use anyhow::{Result, ensure};

use crate::cli::{CrowdArgs, Demo, DemoArgs, MemberArgs, RunArgs, ViewArgs, usage_error};
use crate::desc::{CrowdDesc, Formation, ModelDesc, MotionDesc, PERSON, POPULATION, SceneFile};
use crate::files;
use crate::flags::ShowArgs;
use crate::library::is_wardrobe;
use crate::output::shown;
use crate::run::{self, RunContext};
use crate::window;

pub fn crowd_scene(members: &MemberArgs, count: Option<usize>) -> Result<SceneFile> {
    let mut file = SceneFile::from_text(include_str!("../../scenes/crowd.toml"))?;
    let desc = &mut file.desc;
    // One picture over all its materials would make nonsense of the population.
    let built_in = [if members.texture.is_empty() { POPULATION } else { PERSON }.into()];
    let files = if members.model.is_empty() { &built_in[..] } else { &members.model };
    let textures = if members.texture.is_empty() { vec![None] } else { members.texture.iter().map(Some).collect() };
    let model = |(file, texture): (_, Option<&std::path::PathBuf>)| ModelDesc {
        texture: texture.cloned(),
        clips: members.clips.clone(),
        dual_quaternion: members.dual_quaternion,
        ..ModelDesc::of(file)
    };
    let looks = files.iter().flat_map(|file| textures.iter().map(move |&texture| (file, texture)));
    let models = looks.map(|look| desc.add_model(model(look))).collect();
    let clips = Vec::from_iter(members.clip.clone());
    let graph = members.graph.clone();
    desc.crowds.insert("main".to_owned(), CrowdDesc { models, count, clips, graph, ..CrowdDesc::default() });
    desc.emitters.retain(|_, _| !members.no_particles);
    desc.seed = members.seed.unwrap_or_default();
    Ok(file)
}

pub fn crowd(args: &CrowdArgs) -> Result<()> {
    show(crowd_scene(&args.members, args.count)?, &args.show)
}

pub fn view(args: &ViewArgs) -> Result<()> {
    let motion =
        (args.motion != MotionDesc::default()).then(|| MotionDesc { clip: args.clip.clone(), ..args.motion.clone() });
    let mut file = SceneFile::empty();
    let clips = Vec::from_iter(args.clip.clone().filter(|_| motion.is_none()));
    let model = ModelDesc {
        clips: args.clips.paths.clone(),
        motion,
        texture: args.texture.clone(),
        ..ModelDesc::of(&args.file)
    };
    let models = vec![file.desc.add_model(model)];
    let crowd = CrowdDesc {
        models,
        count: Some(1),
        formation: Formation::Showcase {},
        vary: false,
        clips,
        ..CrowdDesc::default()
    };
    file.desc.crowds.insert("main".to_owned(), crowd);
    show(file, &args.show)
}

pub fn demo_scene(name: Demo) -> Result<SceneFile> {
    SceneFile::from_text(match name {
        Demo::States => include_str!("../../scenes/states.toml"),
        Demo::Ik => include_str!("../../scenes/ik.toml"),
        Demo::Easing => include_str!("../../scenes/easing.toml"),
        Demo::Retarget => include_str!("../../scenes/retarget.toml"),
        Demo::Lights => include_str!("../../scenes/lights.toml"),
        Demo::Particles => include_str!("../../scenes/particles.toml"),
        Demo::Bodies => include_str!("../../scenes/bodies.toml"),
        Demo::Cloth => include_str!("../../scenes/cloth.toml"),
        Demo::Routes => include_str!("../../scenes/routes.toml"),
        Demo::Town => include_str!("../../scenes/town.toml"),
        Demo::Battle => include_str!("../../scenes/battle.toml"),
        Demo::Stadium => include_str!("../../scenes/stadium.toml"),
    })
}

pub fn demo(args: &DemoArgs) -> Result<()> {
    if args.name != Demo::Retarget && (args.motion.is_some() || args.clip.is_some()) {
        usage_error("only `demo retarget` takes --motion and --clip");
    }
    let mut file = demo_scene(args.name)?;
    for motion in file.desc.models.values_mut().flat_map(|model| &mut model.motion) {
        if args.motion.is_some() {
            motion.file = args.motion.clone();
            motion.clip = None;
        }
        motion.clip = args.clip.clone().or(motion.clip.take());
    }
    show(file, &args.show)
}

pub fn run(args: &RunArgs) -> Result<()> {
    ensure!(!is_wardrobe(&args.file), "{} is a wardrobe, not a scene; show it with `crowd --model`", shown(&args.file));
    show(SceneFile::load(&args.file)?, &args.show)
}

fn show(mut file: SceneFile, args: &ShowArgs) -> Result<()> {
    args.draw.overrule(&mut file.desc);
    file.begin_editing();
    file.note_inputs()?;
    if let Some(path) = &args.save {
        files::claim_scene("--save", path)?;
        ensure!(!file.would_overwrite(path), "{} holds something else; remove that, or name another file", shown(path));
    }
    args.record.iter().try_for_each(|folder| files::claim_recording("--record", folder))?;
    RunContext::with(&args.draw, args.renderdoc, |context| {
        if !args.draw.headless && args.record.is_none() {
            match winit::event_loop::EventLoop::new() {
                Ok(events) => return window::run(events, file, args, context),
                Err(_) if args.draw.screenshot.is_some() => eprintln!("there is no display, so this runs headless"),
                Err(_) => {
                    eprintln!("there is no display, so this runs headless; add --screenshot FILE.png to see a picture")
                }
            }
        }
        run::headless::run(&file, args, context)
    })
}
