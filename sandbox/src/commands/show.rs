//! `crowd`, `view`, `demo` and `run`, which differ only in where their scene comes from.

use anyhow::{Result, ensure};

use crate::cli::{CrowdArgs, DemoArgs, MemberArgs, RunArgs, ViewArgs, usage_error};
use crate::desc::{CrowdDesc, Demo, Formation, ModelDesc, MotionDesc, PERSON, POPULATION, SceneFile};
use crate::files;
use crate::flags::ShowArgs;
use crate::library::is_wardrobe;
use crate::output::shown;
use crate::run::{self, Recording, RunContext};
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

pub fn demo_scene(args: &DemoArgs) -> Result<SceneFile> {
    let mut file = SceneFile::of_demo(args.name)?;
    args.count.iter().try_for_each(|&count| file.desc.set_count(count))?;
    Ok(file)
}

pub fn demo(args: &DemoArgs) -> Result<()> {
    if args.name != Demo::Retarget && (args.motion.is_some() || args.clip.is_some()) {
        usage_error("only `demo retarget` takes --motion and --clip");
    }
    let mut file = demo_scene(args)?;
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
    let mut file = SceneFile::open(&args.file)?;
    args.show.draw.overrule(&mut file.desc);
    file.begin_editing();
    // As an edit, the count outlasts a reload of the file.
    args.count.iter().try_for_each(|&count| file.desc.set_count(count))?;
    show_as_edited(file, &args.show)
}

fn show(mut file: SceneFile, args: &ShowArgs) -> Result<()> {
    args.draw.overrule(&mut file.desc);
    file.begin_editing();
    show_as_edited(file, args)
}

fn show_as_edited(file: SceneFile, args: &ShowArgs) -> Result<()> {
    if let Some(conflict) = args.conflict() {
        usage_error(conflict);
    }
    file.note_inputs()?;
    if let Some(path) = &args.save {
        files::claim_scene("--save", path)?;
        ensure!(!file.would_overwrite(path), "{} holds something else; remove that, or name another file", shown(path));
    }
    Recording::claim(args)?;
    RunContext::with(&args.draw, args.renderdoc, |context| {
        if !args.is_headless() {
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
