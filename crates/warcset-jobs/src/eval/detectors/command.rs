//! A program as a detector: one process for each body.

use super::outside::{Fault, Hint, Outside, Question, Reply};
use std::{
    ffi::OsStr,
    io::{self, Read, Write},
    os::unix::process::CommandExt,
    process::{Child, Command, ExitStatus, Stdio},
    str::FromStr,
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};
use tempfile::NamedTempFile;

const FILE: &str = "{}";
const CONTENT_TYPE: &str = "{content-type}";
const TLD: &str = "{tld}";
/// Of each of its outputs. The rest is read and dropped.
const MOST_BYTES: u64 = 16 << 10;
const SHORTEST_NAP: Duration = Duration::from_micros(100);
/// For the pipes to close, once the process has ended.
const GRACE: Duration = Duration::from_secs(1);

/// A command line, split into words as a shell would split it.
#[derive(Clone, Debug)]
pub struct Program {
    line: String,
    words: Vec<String>,
}

impl FromStr for Program {
    type Err = &'static str;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        match shlex::split(line).ok_or("a quote in the command is not closed")? {
            words if words.is_empty() => Err("the command is empty"),
            words => Ok(Self { line: line.into(), words }),
        }
    }
}

impl Outside for Program {
    fn command(&self) -> String {
        self.line.clone()
    }

    fn hints(&self) -> Vec<Hint> {
        let hints = [(CONTENT_TYPE, Hint::Header), (TLD, Hint::Tld)];
        hints.into_iter().filter(|hint| self.has(hint.0)).map(|hint| hint.1).collect()
    }

    fn ask(&self, question: &Question) -> Reply {
        let (output, time) = self.run(question).unwrap_or_else(|error| {
            (Err((Fault::Failed, format!("cannot run {}: {error}", self.words[0]))), Duration::ZERO)
        });
        let word = |at| output.as_ref().ok()?.split_whitespace().nth(at).map(str::to_owned);
        let (name, confidence) = (word(0), word(1).map(|it| it.parse().unwrap_or(f32::NAN)));
        Reply { encoding: output.map(|_| name.unwrap_or_default()), confidence, time }
    }
}

type Printed = Result<String, (Fault, String)>;

impl Program {
    fn has(&self, word: &str) -> bool {
        self.words[1..].iter().any(|own| own == word)
    }

    fn run(&self, question: &Question) -> io::Result<(Printed, Duration)> {
        // Its name tells nothing of the capture, and unlike a pipe it never blocks its writer.
        let mut file = NamedTempFile::new()?;
        file.write_all(question.body)?;
        let arguments = self.words[1..].iter().map(|word| match word.as_str() {
            FILE => file.path().as_os_str(),
            CONTENT_TYPE => as_argument(question.content_type),
            TLD => as_argument(question.tld),
            word => word.as_ref(),
        });
        let mut command = Command::new(&self.words[0]);
        command.args(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
        command.stdin(if self.has(FILE) { Stdio::null() } else { file.reopen()?.into() });

        let started = Instant::now();
        let mut child = command.spawn()?;
        let (stdout, stderr) = (start_of(child.stdout.take()), start_of(child.stderr.take()));
        let status = wait(&mut child, started, question.time_limit)?;
        let time = started.elapsed();
        let printed = match status {
            None => Err((Fault::TimedOut, format!("no answer in {:?}", question.time_limit))),
            Some(status) if status.success() => (stdout
                .recv_timeout(question.time_limit.max(GRACE)))
            .map_err(|_| (Fault::TimedOut, "it ended, but its stdout stayed open".into())),
            Some(status) => {
                let said = stderr.recv_timeout(GRACE).unwrap_or_default();
                let last = said.trim_end().lines().next_back();
                let cause = last.map_or(status.to_string(), |it| format!("{status}: {it}"));
                Err((Fault::Failed, cause))
            }
        };
        Ok((printed, time))
    }
}

/// A hint comes from an archive, and must not pass for an option. It is empty if it could.
fn as_argument(hint: Option<&str>) -> &OsStr {
    let is_plain = |hint: &&str| {
        hint.starts_with(|c: char| c.is_ascii_alphanumeric()) && !hint.contains(char::is_control)
    };
    hint.filter(is_plain).unwrap_or_default().as_ref()
}

fn start_of(pipe: Option<impl Read + Send + 'static>) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let (mut pipe, mut bytes) = (pipe?, Vec::new());
        pipe.by_ref().take(MOST_BYTES).read_to_end(&mut bytes).ok()?;
        let _ = sender.send(String::from_utf8_lossy(&bytes).into_owned());
        io::copy(&mut pipe, &mut io::sink()).ok()
    });
    receiver
}

/// `None` if it had to be killed, with all that it started.
fn wait(child: &mut Child, started: Instant, limit: Duration) -> io::Result<Option<ExitStatus>> {
    while started.elapsed() < limit {
        if let Some(status) = child.try_wait()? {
            return Ok(Some(status));
        }
        // The measured time is at most 3% too long.
        thread::sleep((started.elapsed() / 32).max(SHORTEST_NAP));
    }
    // SAFETY: `killpg` takes no pointer. The child leads the group and has not been reaped, so the
    // number cannot have passed to another process.
    #[allow(unsafe_code)]
    unsafe {
        libc::killpg(child.id().cast_signed(), libc::SIGKILL)
    };
    // It may have left its group.
    child.kill()?;
    child.wait().map(|_| None)
}
