//! Every key of a scene is checked, whether or not anything uses it, and an error has its line.

use super::{TETRAHEDRON, assert_fails, folder, input, sandbox, write};

/// Each case is a scene without its first line, and a part of its error.
#[track_caller]
fn assert_each_fails(flags: &str, cases: &[(&str, &str)]) {
    let folder = folder();
    write(&folder, "tetra.obj", TETRAHEDRON);
    write(&folder, "graph.toml", "version = 1\n[[layers]]\n[[layers.states]]\nname = 'a'\nclip = 'Wlak'");
    for (text, message) in cases {
        write(&folder, "a.toml", &format!("version = 1\n{text}\n"));
        assert_fails(&mut sandbox(&folder, &format!("run a.toml --headless {flags}")), 1, message);
    }
}

#[test]
fn the_inputs_mistakes_are_reported_with_their_lines() {
    let cases = [
        (
            "marker-typo.toml",
            r#"line 5: crowds.a.carries.0.marker: builtin:hero has no marker named "stpe"; did you mean "step"?"#,
        ),
        ("point-with-radius.toml", "line 3: this kind of shape takes no `radius_m`"),
        ("unused-bad-body.toml", "line 4: bodies.x.radius_m: radius_m must be from 1e-4 to 1e6, but is NaN"),
    ];
    let folder = folder();
    for (name, message) in cases {
        assert_fails(sandbox(&folder, "run --headless").arg(input("scenes").join(name)), 1, message);
    }
}

#[test]
fn a_wrong_value_is_found_though_nothing_uses_it() {
    let piece = "[[models.a.pieces]]\nkind = 'box'\ncenter = [0, 0, 0]\nsize_m = [1, 1, 1]";
    let cases = [
        ("[cloths.a]\n\nsubsteps = 0", "line 4: cloths.a.substeps"),
        ("[bodies.a.spring]\nanchor = [0, 0, 0]\nstiffness = -1", "line 4: bodies.a.spring.stiffness"),
        (
            "crowds.a = { count = 0, carries = [{ emitter = 'e' }] }\n[emitters.e]\nfriction = -1",
            "line 4: emitters.e.friction",
        ),
        (
            "crowds.a = { count = 0, carries = [{ light = 'l' }] }\n[lights.l]\nintensity = -1",
            "line 4: lights.l.intensity",
        ),
        ("[lights.l]\nkind = 'point'\ncone_rad = [2, 1]", "line 4: lights.l.cone_rad"),
        ("[lights.l]\nkind = 'directional'\nposition = [nan, 0, 0]", "line 4: lights.l.position"),
        (
            "[[crowds.a.carries]]\nlight = 'l'\nturn_rad = [inf, 0, 0]\n[lights.l]",
            "line 4: crowds.a.carries.0.turn_rad",
        ),
        ("[models.a]\nfile = 'tetra.obj'\nscale = -1", "line 4: models.a.scale"),
        ("[models.a]\nfile = 'tetra.obj'\nhidden_meshes = ['Hat']", "line 4: models.a.hidden_meshes.0"),
        ("[models.a]\nfile = 'hero.glb'\nmotion.joints = ['head=Hat']", "line 4: models.a.motion.joints"),
        ("[models.a.motion]\n\nsmooth_s = nan", "line 4: models.a.motion.smooth_s"),
        (&format!("{piece}\ncolor = [-1, 0, 0]"), "line 6: models.a.pieces.0.color"),
        (&format!("{piece}\nglow = [1, 1, 1, 1]"), "line 6: \"models.a.pieces[0].glow\" has too many values"),
        (&format!("{piece}\nradius_m = 1"), "line 6: this kind of piece takes no `radius_m`"),
        ("[background]\ncolor = [0, 0, 0]\nhaze = 7", "line 4: background.haze"),
        ("[background]\nground = false\ngrid_m = -1", "line 4: background.grid_m"),
        ("[background]\nfog_m = 0\nfog_height_m = nan", "line 4: background.fog_height_m"),
        ("[background]\n\ncolor = [-1, 0, 0]", "line 4: background.color: color must be"),
        ("[look]\n\nbloom = 2", "line 4: look.bloom"),
    ];
    assert_each_fails("--bloom 0", &cases);
}

#[test]
fn a_name_that_refers_to_nothing_has_its_own_line() {
    let cape = "crowds.a = { count = 0, carries = [{ cloth = 'c' }] }\n[cloths.c]";
    let cases: [(&str, &str); 3] = [
        (
            &format!("{cape}\njoint = 'Chest'\npins = [{{ at = 'top', joint = 'Chets' }}]"),
            "line 5: cloths.c.pins.0.joint",
        ),
        (
            &format!("{cape}\npins = [{{ at = 'top', joint = 'Chest' }}]"),
            "line 4: cloths.c.pins.0.joint: a cloth that names",
        ),
        ("[crowds.a]\ncount = 0\ngraph = 'graph.toml'", "line 4: crowds.a.graph: line 5 of graph.toml: "),
    ];
    assert_each_fails("", &cases);
}

#[test]
fn a_windows_path_in_double_quotes_gets_a_hint() {
    let cases = [
        (r#"models.a.file = "C:\Users\me\a.glb""#, "write a Windows path in single quotes"),
        (r#"models.a.file = "art\knight.glb""#, "write a Windows path in single quotes"),
        (
            r#"models.a.file = "art\tree.glb""#,
            r#"line 2: there is no file "art\tree.glb"; in double quotes a backslash"#,
        ),
        (r#"emitters.a.sprite = "art\\a\fire.png""#, "line 2: there is no file"),
        (r#"background.sky = "skies\night.hdr""#, "write a Windows path in single quotes"),
    ];
    assert_each_fails("", &cases);
}

#[test]
fn messages_name_keys_and_flags() {
    let cases = [
        ("crowds.a.count = -1", "expected a whole number that is 0 or more"),
        ("camera.eye = [1, 2]", "expected a list of 3 numbers"),
        ("camera = 1", "expected a table"),
        ("emitters.a.shape = { kind = 'surface' }", "line 2: emitters.a.shape: a `surface` is a character's"),
    ];
    assert_each_fails("", &cases);
    assert_each_fails("--far-edge 40", &[("", "error: --far-edge must be from 0 to 32, but is 40")]);
    assert_each_fails("--sun 1e13", &[("", "error: --sun must be at most 1e12")]);
}
