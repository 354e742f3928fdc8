//! `devices`: each Vulkan device, and what it lacks.

use anyhow::Result;
use serde_json::json;
use throng::{DeviceInfo, Gpu};

use crate::cli::DevicesArgs;
use crate::output::{escaped, grouped, print, print_json};

pub fn run(args: &DevicesArgs) -> Result<()> {
    let devices = Gpu::list()?;
    let kind = |device: &DeviceInfo| format!("{:?}", device.kind).to_lowercase();
    if args.json {
        let describe = |(number, device): (usize, &DeviceInfo)| {
            json!({
                "number": number,
                "name": device.name,
                "driver": device.driver,
                "kind": kind(device),
                "memory_mib": device.memory_bytes >> 20,
                "lacks": device.lacks,
                "lacks_optional": device.lacks_optional,
            })
        };
        return print_json(&Vec::from_iter(devices.iter().enumerate().map(describe)));
    }
    print(|out| {
        devices.iter().enumerate().try_for_each(|(number, device)| {
            writeln!(out, "{number}: {}", escaped(&device.name))?;
            writeln!(
                out,
                "   {}, {} MiB, {}",
                kind(device),
                grouped(device.memory_bytes >> 20),
                escaped(&device.driver)
            )?;
            match (&device.lacks[..], &device.lacks_optional[..]) {
                ([], []) => writeln!(out, "   lacks nothing"),
                ([], optional) => writeln!(out, "   runs Throng without {}", optional.join(", ")),
                (needed, _) => writeln!(out, "   cannot run Throng: it lacks {}", needed.join(", ")),
            }
        })
    })
}
