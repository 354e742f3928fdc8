//! The program ffmpeg, which encodes the raw frames that are piped to it.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};

use anyhow::{Error, Result, anyhow, bail, ensure};

use super::format::Format;
use super::rate::FrameRate;
use crate::output::escaped;

const WITHOUT_FFMPEG: &str = "--record FOLDER writes PNGs without it";
/// An error shows this many of ffmpeg's first lines. The cause comes first, and what followed from it later.
const MAX_LINES: usize = 5;

fn command() -> Command {
    let mut command = Command::new("ffmpeg");
    command.args(["-hide_banner", "-loglevel", "error"]);
    // In a group of its own, it does not get the terminal's Ctrl-C, and so encodes all the frames that were drawn.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    #[cfg(windows)]
    {
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NEW_PROCESS_GROUP);
    }
    command
}

fn not_started(error: io::Error) -> Error {
    if error.kind() == io::ErrorKind::NotFound {
        anyhow!(
            "a film needs the program ffmpeg, which is not on the PATH; install it (on Debian or Ubuntu, \
             `apt-get install ffmpeg`). {WITHOUT_FFMPEG}"
        )
    } else {
        anyhow!("ffmpeg does not start: {error}. {WITHOUT_FFMPEG}")
    }
}

fn failure(status: ExitStatus, said: &[u8]) -> Error {
    let said = String::from_utf8_lossy(said);
    let lines: String = said.lines().take(MAX_LINES).map(|line| format!("\n  {}", escaped(line))).collect();
    anyhow!("ffmpeg failed ({status}){lines}")
}

/// Fails unless ffmpeg is installed, and has the format's encoder.
pub(super) fn check(format: Format) -> Result<()> {
    let listed = command().arg("-encoders").output().map_err(not_started)?;
    ensure!(listed.status.success(), failure(listed.status, &listed.stderr));
    let list = String::from_utf8_lossy(&listed.stdout);
    // Each line has the encoder's abilities, its name and a description.
    let has_encoder =
        |format: Format| list.lines().any(|line| line.split_whitespace().nth(1) == Some(format.encoder()));
    if !has_encoder(format) {
        let other = [Format::Mp4, Format::Webm, Format::Gif].into_iter().find(|&other| has_encoder(other));
        let advice = other.map_or(String::new(), |other| format!(", or name a .{} file", other.ending()));
        bail!(
            "this ffmpeg lacks the encoder {}, which a .{} file needs; install one that has it{advice}",
            format.encoder(),
            format.ending()
        );
    }
    Ok(())
}

/// A running ffmpeg. If it is dropped, or this process dies, it still ends the file with the frames that it has.
pub(super) struct Encoder {
    child: Child,
    /// Its messages. A pipe would fill, and stop it, unless a thread kept reading that.
    log: File,
}

impl Encoder {
    /// It writes over the file at `path`, which is absolute.
    pub fn start(path: &Path, format: Format, [width, height]: [u32; 2], rate: FrameRate) -> Result<Self> {
        let log = tempfile::tempfile().map_err(|error| anyhow!("a file for ffmpeg's messages: {error}"))?;
        let input = format!("-f rawvideo -pixel_format rgb0 -video_size {width}x{height} -framerate {rate} -i pipe:0");
        // Whatever the name holds, it is then taken neither for an option nor for a network protocol.
        let mut output = OsString::from("file:");
        output.push(path);
        let mut command = command();
        command.args(input.split(' ')).args(format.options().split(' ')).arg("-y").arg(output);
        let child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?).spawn();
        Ok(Self { child: child.map_err(not_started)?, log })
    }

    /// It fails if ffmpeg has ended, and [`finish`](Self::finish) then says why.
    pub fn write(&mut self, rgba: &[u8]) -> io::Result<()> {
        self.child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(rgba)
    }

    /// Closes the pipe, and waits until the file is complete.
    pub fn finish(mut self) -> Result<()> {
        let status = self.child.wait()?;
        let mut said = Vec::new();
        self.log.rewind().and_then(|()| self.log.read_to_end(&mut said))?;
        // Only errors are logged, and after some of them, such as a disk that fills at the end, the status is still 0.
        ensure!(status.success() && said.is_empty(), failure(status, &said));
        Ok(())
    }
}
