//! Prints a table of the kernels' speeds beside their yardsticks, for the built-in character.

use throng::import::Importer;
use throng::{Gpu, GpuOptions, PreparedModel, benchmarks};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let no_files = |_: &str| Err(std::io::ErrorKind::NotFound.into());
    let model = Importer::new().load_bytes("built-in character", throng_assets::CHARACTER_GLB, no_files)?;
    let gpu = Gpu::new(&GpuOptions::default())?;
    println!("{}, {}\n", gpu.info().name, gpu.info().driver);
    println!("| Work | Elements | ms | Millions a second | GB a second |\n|---|--:|--:|--:|--:|");
    for benchmarks::Row { name, elements, bytes_each, ms } in
        benchmarks::run(&gpu, &PreparedModel::new(&model)?, model.clip("Walk")?)?
    {
        let millions = elements as f64 / ms / 1e3;
        println!("| {name} | {elements} | {ms:.2} | {millions:.1} | {:.2} |", millions * bytes_each as f64 / 1e3);
    }
    Ok(())
}
