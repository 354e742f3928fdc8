//! The flags that change how a scene looks.

use super::pixels::shoot;
use super::{assert_fails, folder, sandbox};

const VIEW: &str = "view hero.glb --size 160x90";

#[test]
fn a_sky_file_is_the_background_and_a_broken_one_is_named() {
    let folder = folder();
    // Two texels of (0, 0.5, 0).
    let sky = [&b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n"[..], &[0, 128, 0, 128, 0, 128, 0, 128]].concat();
    std::fs::write(folder.path().join("green.hdr"), &sky).unwrap();
    let (picture, _) = shoot(&folder, &format!("{VIEW} --sky green.hdr --tone linear --exposure 0.5"));
    assert!(picture.pixels().all(|pixel| pixel[0] <= 8) && picture.get_pixel(2, 2)[1].abs_diff(137) <= 1);
    std::fs::write(folder.path().join("cut.hdr"), &sky[..sky.len() - 2]).unwrap();
    assert_fails(&mut sandbox(&folder, &format!("{VIEW} --sky cut.hdr")), 1, "cut.hdr");
    assert_fails(&mut sandbox(&folder, &format!("{VIEW} --render-scale 9")), 1, "from 0.25 to 2");
}

#[test]
fn a_debug_view_and_a_pick_tell_of_the_same_pixels() {
    let (picture, said) = shoot(&folder(), &format!("{VIEW} --debug-view normal --orthographic --pick 80,35"));
    assert!(said.contains("picked ") && said.contains("hero"), "{said}");
    assert!(picture.get_pixel(80, 35)[2] > 200 && picture.get_pixel(5, 85)[1] == 255);
}

#[test]
fn the_lights_demo_is_lit_by_its_torches_under_a_dark_sky() {
    let (picture, _) = shoot(&folder(), "demo lights --quality high --frames 2 --size 240x135");
    let mean = |y, channel: usize| (0..240).map(|x| u32::from(picture.get_pixel(x, y)[channel])).sum::<u32>() / 240;
    assert!(mean(5, 0) < 30 && mean(110, 0) > 60 && mean(110, 0) > 2 * mean(110, 2));
}
