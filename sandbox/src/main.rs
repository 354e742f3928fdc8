//! The Throng sandbox: stress-tests, views and benchmarks crowds. It uses only the engine's public interface.

mod cli;
mod commands;
mod extent;
mod load;
mod look;
mod motion;
mod output;
mod run;

use std::process::ExitCode;

use clap::Parser;
use cli::{Cli, Command};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let logs = tracing_subscriber::fmt().with_writer(std::io::stderr).with_max_level(tracing::Level::WARN);
    logs.without_time().with_target(false).init();
    let outcome = match cli.command.unwrap_or(Command::Crowd(cli.crowd)) {
        Command::Crowd(args) => run::show(&args, &args.draw),
        Command::View(args) => run::show(&args, &args.draw),
        Command::Demo(args) => run::show(args.checked(), &args.draw),
        Command::Inspect(args) => commands::inspect::run(&args),
        Command::Pose(args) => commands::pose::run(&args),
        Command::Bench(args) => commands::bench::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
