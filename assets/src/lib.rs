//! Throng's built-in character and population.

/// A stylised adult as a binary glTF file: about 1.75 m tall, standing on y = 0 in an A-pose and facing +Z.
///
/// Its clips are `Idle`, `Walk`, `Run`, `Sprint`, `Jump` and `Wave`, in that order. All play in place and loop. The
/// three gaits start as the left heel strikes, so they blend in phase, and give their ground speed as `speed_m_s` in
/// their `extras`. Each material's `extras` give a `tint_weight`: the share of a character's tint that it takes.
///
/// `cargo run -p throng-assets --bin make-character` makes the file again.
pub const CHARACTER_GLB: &[u8] = include_bytes!("../character.glb");

/// More clips for [`CHARACTER_GLB`] and the population, as a binary glTF file with their skeleton and no mesh.
///
/// For spectators there are `Sit`, `Sit2`, `Sit3`, `StandUp`, `SitDown`, `MexicanWave`, `Cheer`, `Cheer2` and `Clap`, and
/// for soldiers `Guard`, `Attack`, `Shoot`, `Hit`, `Fall` and `Fall2`. The crate's README describes each.
pub const ACTIONS_GLB: &[u8] = include_bytes!("../actions.glb");

/// The wardrobe of the built-in population, as TOML: the bodies, clothes, hair and colours of a street crowd.
///
/// The files that it names are in [`POPULATION_FILES`].
pub const POPULATION_WARDROBE: &str = include_str!("../population/population.toml");

macro_rules! population_files {
    ($($name:literal),*) => { &[$(($name, include_bytes!(concat!("../population/", $name)))),*] };
}

/// The name and the bytes of each file that [`POPULATION_WARDROBE`] names.
///
/// Every model has the skeleton of [`CHARACTER_GLB`]. `body.glb` has its clips too, followed by `Walk2` (a stroll),
/// `Walk3` (a brisk stride), `Idle2` and `Idle3`. The same program makes them again.
pub const POPULATION_FILES: &[(&str, &[u8])] = population_files![
    "body.glb",
    "hair.glb",
    "tops.glb",
    "bottoms.glb",
    "shoes.glb",
    "props.glb",
    "stripes.png",
    "checks.png",
    "jacket-trim.png"
];

/// The wardrobe of the built-in soldiers, as TOML: two armies' colours, with swords, spears or bows.
///
/// The one file that it names is [`SOLDIER_GLB`].
pub const SOLDIERS_WARDROBE: &str = include_str!("../army/soldiers.toml");

/// The soldiers' parts, on the skeleton of [`CHARACTER_GLB`].
///
/// Its clips are `Idle`, `Walk`, `Run`, `Charge`, `Guard`, `Cut`, `Thrust`, `Shoot`, `Hit`, `Fall`, `Fall2` and `Cheer`. All
/// but the two falls loop.
pub const SOLDIER_GLB: &[u8] = include_bytes!("../army/soldier.glb");
