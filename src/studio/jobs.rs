//! The workers in hand, from the server's side.
//!
//! A worker reads its task as one line, and writes lines of progress and then its answer. Closing
//! its input tells it to stop, so none outlives the server.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::json;

use super::task::Answer;
use crate::diagnostic::Diagnostic;

const MOST_JOBS: usize = 16;
/// How long a request waits for news.
const WAIT: Duration = Duration::from_millis(200);
/// How long a job goes on when no page asks after it.
const NEGLECT: Duration = Duration::from_secs(10);

type Table = Mutex<HashMap<u64, Job>>;

pub(super) struct Jobs {
    worker: Box<dyn Fn() -> Command + Send + Sync>,
    /// A job is taken out while a request waits on it.
    table: Arc<Table>,
}

struct Job {
    /// `None` once it has been told to stop.
    input: Option<ChildStdin>,
    lines: Receiver<String>,
    last_followed: Instant,
}

impl Jobs {
    pub fn new(worker: Box<dyn Fn() -> Command + Send + Sync>) -> Self {
        let table = Arc::<Table>::default();
        let swept = Arc::clone(&table);
        thread::spawn(move || {
            loop {
                thread::sleep(NEGLECT / 4);
                lock(&swept).retain(|_, job| job.last_followed.elapsed() < NEGLECT);
            }
        });
        Jobs { worker, table }
    }

    /// Starts a task, and replies as [`Jobs::follow`] does.
    pub fn start(&self, task: &[u8]) -> io::Result<String> {
        if lock(&self.table).len() >= MOST_JOBS {
            return Err(io::Error::other(format!("the studio already has {MOST_JOBS} jobs in hand; stop one")));
        }
        let mut child = (self.worker)().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut input = child.stdin.take();
        let (sender, lines) = mpsc::sync_channel(1);
        thread::spawn(move || relay(child, &sender));
        // In JSON a line break is only white space.
        let line: Vec<u8> = task.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte }).chain([b'\n']).collect();
        input.iter_mut().try_for_each(|input| input.write_all(&line))?;
        let id = rand::random::<u32>().into();
        Ok(self.wait(id, Job { input, lines, last_followed: Instant::now() }))
    }

    /// Waits a moment, and replies with the `answer`, or else with the `job` and perhaps its `progress`.
    pub fn follow(&self, id: u64, stop: bool) -> io::Result<String> {
        let mut job = lock(&self.table).remove(&id).ok_or_else(|| io::Error::other("that job was given up"))?;
        if stop {
            job.input = None;
        }
        Ok(self.wait(id, job))
    }

    fn wait(&self, id: u64, job: Job) -> String {
        let progress = match job.lines.recv_timeout(WAIT) {
            Ok(line) if line.starts_with("{\"answer\"") => return line,
            Ok(progress) => progress,
            Err(RecvTimeoutError::Timeout) => "null".to_owned(),
            Err(RecvTimeoutError::Disconnected) => {
                let error = match job.input {
                    Some(_) => {
                        Diagnostic::error("the work ended without an answer").with_hint("it may have run out of memory")
                    }
                    None => Diagnostic::error("stopped before there was anything to show"),
                };
                return json!({ "answer": Answer::refusal(&error) }).to_string();
            }
        };
        lock(&self.table).insert(id, Job { last_followed: Instant::now(), ..job });
        format!("{{\"job\":{id},\"progress\":{progress}}}")
    }
}

fn lock(table: &Table) -> MutexGuard<'_, HashMap<u64, Job>> {
    table.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Passes on a worker's lines for as long as someone listens, and then ends it.
fn relay(mut child: Child, listener: &SyncSender<String>) -> io::Result<()> {
    let mut lines = child.stdout.take().into_iter().flat_map(|output| BufReader::new(output).lines());
    while lines.next().and_then(Result::ok).is_some_and(|line| listener.send(line).is_ok()) {}
    child.kill()?;
    child.wait().map(drop)
}
