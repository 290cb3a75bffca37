//! A call log whose writer fails.

use std::{
    io::{self, Write},
    sync::{Arc, Mutex},
};

use toolpact::{CallLog, Registry, ToolCall};

#[derive(Default)]
struct Contents {
    bytes: Vec<u8>,
    room: usize,
}

/// Takes bytes until it has no room left.
#[derive(Clone, Default)]
struct Disk(Arc<Mutex<Contents>>);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut disk = self.0.lock().unwrap();
        let count = bytes.len().min(disk.room);
        disk.bytes.extend(&bytes[..count]);
        disk.room -= count;
        match count {
            0 => Err(io::ErrorKind::StorageFull.into()),
            _ => Ok(count),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Disk {
    fn make_room(&self, room: usize) {
        self.0.lock().unwrap().room = room;
    }

    fn tools(&self) -> Vec<String> {
        let text = String::from_utf8(self.0.lock().unwrap().bytes.clone()).unwrap();
        let calls = text.lines().map(serde_json::from_str::<serde_json::Value>);
        calls
            .map(|call| call.unwrap()["tool"].as_str().unwrap().to_owned())
            .collect()
    }
}

/// Whether the call got past the log, to a registry that has no tools.
fn is_passed_on(registry: &Registry<()>, tool: &str, arguments: &str) -> bool {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    let call = ToolCall::new("1", tool, arguments);
    let outcome = runtime.block_on(registry.conversation(()).call(call));
    let failure = outcome.result().unwrap().failure().unwrap();
    matches!(failure, toolpact::Failure::Arguments(_))
}

#[test]
fn lines_wait_for_a_full_disk_and_stay_whole() {
    let disk = Disk::default();
    let registry = Registry::new().middleware(CallLog::new(disk.clone()));
    disk.make_room(5);
    assert!(is_passed_on(&registry, "a", "{}") && is_passed_on(&registry, "b", "{}"));
    disk.make_room(usize::MAX);
    assert!(is_passed_on(&registry, "c", "{}"));
    assert_eq!(disk.tools(), ["a", "b", "c"]);

    disk.make_room(0);
    assert!(is_passed_on(&registry, "d", "{}"));
    disk.make_room(usize::MAX);
    drop(registry);
    assert_eq!(disk.tools(), ["a", "b", "c", "d"]);
}

#[test]
fn calls_fail_while_too_much_waits() {
    let disk = Disk::default();
    let registry = Registry::new().middleware(CallLog::new(disk.clone()));
    let large = "a".repeat(3 << 20);
    let passed = [(); 7].map(|()| is_passed_on(&registry, "a", &large));
    assert_eq!(passed, [true, true, true, true, true, true, false]);
    disk.make_room(usize::MAX);
    assert!(is_passed_on(&registry, "b", "{}"));
    assert_eq!(disk.tools(), ["a", "a", "a", "a", "a", "a", "b"]);
}
