//! Models with the same clips have one copy of their keys on the device.

use super::*;
use crate::model::Image;

#[test]
fn a_second_model_of_one_skeleton_adds_no_keys_and_keeps_them_when_the_first_goes() {
    let first = fixtures::tangle(60, 1);
    let second = first.with_texture(Image::new("red", 1, 1, vec![255, 0, 0, 255]), None).unwrap();
    let keys_on_device = |rig: &mut Rig| rig.reach_in(|_, last| Ok(last.shared.models.key_words()));
    validated(|rig| {
        // A model before them, whose removal moves their keys.
        let other = rig.scene.add_model(fixtures::character()).unwrap();
        rig.draw(&street());
        let before = keys_on_device(rig);
        let first = rig.add(&first);
        rig.draw(&street());
        let with_one = keys_on_device(rig);
        let second = rig.add(&second);
        let walker =
            rig.scene.spawn(second, Spawn::at(Vec3::ZERO).playing(Play::new(ClipId::new(0)).phase(0.4))).unwrap();
        let expected = rig.picture(&street());
        assert!(with_one > before && keys_on_device(rig) == with_one);

        for gone in [first, other] {
            rig.scene.remove_model(gone).unwrap();
            (0..3).for_each(|_| assert_eq!(differing(&rig.picture(&street()), &expected, 0), 0));
        }
        assert_eq!(keys_on_device(rig), with_one - before);
        rig.scene.despawn(walker).unwrap();
        assert!(differing(&rig.picture(&street()), &expected, 0) > 100);
    });
}
