//! `toolpact serve`

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    thread,
    time::{Duration, SystemTime},
};

use toolpact::{CallLog, Provider, Registry};
use toolpact_rmcp::Server;

use crate::{
    contract::ContractFile,
    exit::{Failure, Outcome, Verdict},
    stand_in, terminal,
};

/// Looking at the files' times works on every system, and however an editor saves them.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

#[derive(clap::Args)]
pub struct Serve {
    #[command(flatten)]
    contract: ContractFile,

    /// Add each call to this file, which `validate` and `diff --calls` read
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
}

/// The files and folders of a contract, each with the time and the size that it had before it was read.
type Stamps = Vec<(PathBuf, Option<(SystemTime, u64)>)>;

fn stamp(path: &Path) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Serve {
    pub fn run(self) -> Outcome {
        let mut stamps = vec![(self.contract.file.clone(), None)];
        let registry = self.load(&mut stamps)?;
        let toolset = registry.toolsets().next();
        let name = toolset.map_or("toolpact", |first| first.name()).to_owned();
        let latest = Arc::new(Mutex::new(registry));

        let served = latest.clone();
        let choose = move |_: &Registry<()>, (): &()| {
            let registry = served.lock().unwrap_or_else(PoisonError::into_inner);
            Ok(registry.clone())
        };
        let server = Server::per_client(Registry::new(), |_| async { Ok(()) }, choose)
            .named(name, env!("CARGO_PKG_VERSION"));

        let announcer = server.clone();
        thread::spawn(move || {
            loop {
                let registry = self.next_version(&mut stamps);
                *latest.lock().unwrap_or_else(PoisonError::into_inner) = registry;
                announcer.notify_tools_changed();
            }
        });
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .build()
            .map_err(Failure::new)?;
        let ended = runtime.block_on(server.serve_stdio());
        // Its read of standard input cannot be cancelled.
        runtime.shutdown_background();
        ended.map(|()| Verdict::Fine).map_err(Failure::new)
    }

    /// Waits until a file has been saved and the contract has no errors.
    fn next_version(&self, stamps: &mut Stamps) -> Registry<()> {
        loop {
            thread::sleep(POLL_INTERVAL);
            if stamps.iter().all(|(path, known)| stamp(path) == *known) {
                continue;
            }
            match self.load(stamps) {
                Ok(registry) => {
                    terminal::note(format_args!("reloaded {}", self.contract.file.display()));
                    return registry;
                }
                Err(Failure::Because(cause)) => terminal::note(format_args!(
                    "error: {cause}; the last good version is still served"
                )),
                Err(Failure::OutputClosed) => {}
            }
        }
    }

    /// Files that an earlier version included stay in `stamps`, since one with errors may not name them all.
    fn load(&self, stamps: &mut Stamps) -> Result<Registry<()>, Failure> {
        for (path, known) in stamps.iter_mut() {
            *known = stamp(path);
        }
        let source = self.contract.read()?;
        let checked = toolpact_contract::load(&source);
        for path in checked.inputs {
            if stamps.iter().all(|(known, _)| *known != path) {
                stamps.push((path.clone(), stamp(&path)));
            }
        }
        terminal::show(&checked.diagnostics);
        let contract = checked.contract.ok_or_else(|| Failure::unsound(&source))?;
        let registry = stand_in::registry(&contract, Provider::Mcp)?;
        let Some(path) = &self.log else {
            return Ok(registry);
        };
        let log = CallLog::append(path).map_err(|cause| Failure::writing_file(path, &cause))?;
        Ok(registry.middleware(log))
    }
}
