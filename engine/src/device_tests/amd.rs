//! Every pipeline, as Mesa's RADV compiles it for real AMD chips. That driver can do so without a GPU, and then runs nothing.
//!
//! `THRONG_UPDATE_GOLDEN=1` rewrites the table of registers. The figures are those of one version of the compiler.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use super::*;
use crate::Renderer;
use crate::gpu::{Pipeline, PipelineDesc, statistics};

/// By RADV's names: GCN 4, GCN 5, RDNA 2 and RDNA 3.
const CHIPS: [&str; 4] = ["polaris10", "vega10", "navi21", "gfx1100"];
const TABLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/amd.md");
/// A test's second process is told by this where to put what it finds.
const FOLDER: &str = "THRONG_AMD_FOLDER";

/// What a shader takes of a chip: vector registers, bytes of scratch memory for a wave, and waves that fit a SIMD.
type Cost = [u64; 3];

/// The driver reads its chip from the environment, so each needs a process of its own. This runs one test of this file in one.
fn run_on(chip: &str, test: &str, folder: &Path) {
    let drivers = Path::new("/usr/share/vulkan/icd.d");
    let driver = drivers.join(format!("radeon_icd.{}.json", std::env::consts::ARCH));
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", &format!("device_tests::amd::{test}"), "--include-ignored"])
        .env("VK_DRIVER_FILES", driver)
        .envs([("RADV_FORCE_FAMILY", chip), ("NODEVICE_SELECT", "1"), ("MESA_SHADER_CACHE_DISABLE", "true")])
        .env(FOLDER, folder)
        .output()
        .unwrap();
    assert!(output.status.success(), "{chip}: {}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
}

/// The chip has no memory to ask about, so it pretends to have some.
fn open(options: GpuOptions) -> Renderer {
    Renderer::new(&Gpu::new(&GpuOptions { pretend: "discrete=4096".parse().unwrap(), ..options }).unwrap()).unwrap()
}

/// The worst that any of each shader's pipelines costs.
fn measure() -> BTreeMap<String, Cost> {
    let renderer = open(GpuOptions { pipeline_statistics: true, ..GpuOptions::default() });
    let mut costs = BTreeMap::new();
    for desc in showroom::every_pipeline(&renderer) {
        let pipeline = Pipeline::new(renderer.device(), &desc, &|shader| shader.words()).unwrap();
        let executables = statistics::of(renderer.device(), &pipeline);
        for (shader, stage) in desc.shaders() {
            let (_, found) = executables.iter().find(|(stages, _)| stages.contains(stage)).unwrap();
            let [registers, scratch, waves] = costs.entry(shader.name.to_owned()).or_insert([0, 0, u64::MAX]);
            *registers = found["VGPRs"].max(*registers);
            *scratch = found["Scratch size"].max(*scratch);
            *waves = found["Subgroups per SIMD"].min(*waves);
        }
    }
    costs
}

fn table_of(by_chip: &[BTreeMap<String, Cost>]) -> String {
    let mut text = "# Shaders on AMD chips\n\nVector registers / bytes of scratch memory for a wave / waves that fit a SIMD, in the \
                    costliest variant of each shader. They are\nfrom RADV in Mesa 22.3, and `engine/src/device_tests/amd.rs` \
                    fails if any gets worse.\n\n"
        .to_owned();
    text += &format!("| Shader | {} |\n|---|{}\n", CHIPS.join(" | "), "--:|".repeat(CHIPS.len()));
    for name in by_chip[0].keys() {
        let cells = by_chip.iter().map(|costs| costs[name].map(|figure| figure.to_string()).join(" / "));
        text += &format!("| `{name}` | {} |\n", Vec::from_iter(cells).join(" | "));
    }
    text
}

/// A shader's costs in the table, for each chip.
fn recorded(table: &str, name: &str) -> Vec<Cost> {
    let row = table.lines().find_map(|line| line.strip_prefix(&format!("| `{name}` |")));
    let figures = row.unwrap_or_else(|| panic!("the table lacks {name}")).split(['|', '/']);
    let figures: Vec<u64> = figures.filter_map(|figure| figure.trim().parse().ok()).collect();
    assert_eq!(figures.len(), 3 * CHIPS.len(), "{name}");
    figures.as_chunks().0.to_vec()
}

#[test]
#[ignore = "it needs the RADV of Debian 12"]
fn no_shader_takes_more_registers_or_scratch_than_the_table_says() {
    if let Some(folder) = std::env::var_os(FOLDER) {
        return std::fs::write(Path::new(&folder).join("costs"), serde_json::to_vec(&measure()).unwrap()).unwrap();
    }
    let by_chip = CHIPS.map(|chip| -> BTreeMap<String, Cost> {
        let folder = tempfile::tempdir().unwrap();
        run_on(chip, "no_shader_takes_more_registers_or_scratch_than_the_table_says", folder.path());
        serde_json::from_slice(&std::fs::read(folder.path().join("costs")).unwrap()).unwrap()
    });
    if std::env::var_os("THRONG_UPDATE_GOLDEN").is_some() {
        std::fs::write(TABLE, table_of(&by_chip)).unwrap();
    }
    let table = std::fs::read_to_string(TABLE).unwrap();
    let mut worse = Vec::new();
    for name in by_chip[0].keys() {
        for ((chip, costs), before) in CHIPS.iter().zip(&by_chip).zip(recorded(&table, name)) {
            let now = costs[name];
            if now[0] > before[0] || now[1] > before[1] || now[2] < before[2] {
                worse.push(format!("{name} on {chip}: {now:?}, was {before:?}"));
            }
        }
    }
    // RADV counts 32 waves to a SIMD of this chip, which are 16 of the 64 invocations that these kernels are compiled for.
    let navi21 = &by_chip[CHIPS.iter().position(|&chip| chip == "navi21").unwrap()];
    for (name, &[_, scratch, waves]) in navi21 {
        assert_eq!(scratch, 0, "{name} uses scratch memory");
        assert!(waves >= 16 || !name.ends_with(".comp"), "{name} has {} waves of 16", waves / 2);
    }
    assert!(worse.is_empty(), "{}", worse.join("\n"));
}

/// Software drivers put nothing in a pipeline cache, so only this one can show that the file works.
#[test]
#[ignore = "it needs the RADV of Debian 12"]
fn with_a_warm_cache_no_pipeline_is_compiled_anew() {
    if let Some(folder) = std::env::var_os(FOLDER) {
        let renderer = open(GpuOptions { cache_folder: Some(folder.clone().into()), ..GpuOptions::default() });
        let descs: Vec<PipelineDesc> = showroom::every_pipeline(&renderer);
        for desc in descs {
            Pipeline::new(renderer.device(), &desc, &|shader| shader.words()).unwrap();
        }
        let counts = renderer.gpu().pipeline_counts();
        return std::fs::write(Path::new(&folder).join("counts"), format!("[{}, {}]", counts.made, counts.from_cache))
            .unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let [[made, cold_hits], warm] = [(); 2].map(|()| -> [u32; 2] {
        run_on("navi21", "with_a_warm_cache_no_pipeline_is_compiled_anew", folder.path());
        serde_json::from_slice(&std::fs::read(folder.path().join("counts")).unwrap()).unwrap()
    });
    note(format!("{made} pipelines, of which {cold_hits} came from the cache in the first run"));
    assert!(made > 100 && cold_hits < made / 2);
    assert_eq!(warm, [made, made]);
}
