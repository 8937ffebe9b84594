//! Tells from a file's metadata alone whether it may have changed.

use std::{
    fs::{self, Metadata},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

/// File times move in ticks, of a few milliseconds on most systems.
const FINE_TICK: Duration = Duration::from_millis(40);
/// The longest tick of the file systems whose times are whole seconds.
const COARSE_TICK: Duration = Duration::from_secs(2);

/// A file whose change calls for a reload. It need not exist.
pub struct Input {
    path: PathBuf,
    stamp: Option<i64>,
}

impl Input {
    pub fn as_it_stands(path: PathBuf) -> Self {
        let stamp = stamp_of(&path);
        Self { path, stamp }
    }

    pub fn exists(&self) -> bool {
        self.stamp.is_some()
    }

    pub fn is_unchanged(&self) -> bool {
        stamp_of(&self.path) == self.stamp
    }
}

/// A hash of a file's size, identity and times.
pub fn stamp(metadata: &Metadata) -> i64 {
    let parts = [
        metadata.len(),
        inode(metadata),
        nanoseconds(metadata.modified().ok()),
        nanoseconds(change_time(metadata)),
    ];
    sliver_model::hash(parts.map(u64::to_le_bytes).as_flattened())
}

/// Gives `None` if there is no such file.
fn stamp_of(path: &Path) -> Option<i64> {
    fs::metadata(path).ok().map(|metadata| stamp(&metadata))
}

/// Whether a file's times are old enough that another write would change them.
pub fn is_settled(metadata: &Metadata, now: SystemTime) -> bool {
    let Some(changed) = change_time(metadata) else {
        return false;
    };
    let is_whole = changed
        .duration_since(SystemTime::UNIX_EPOCH)
        .is_ok_and(|time| time.subsec_nanos() == 0);
    let tick = if is_whole { COARSE_TICK } else { FINE_TICK };
    now.duration_since(changed).is_ok_and(|age| age > tick)
}

fn nanoseconds(time: Option<SystemTime>) -> u64 {
    let since_epoch = time.and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
    since_epoch.map_or(0, |age| age.as_nanos() as u64)
}

#[cfg(unix)]
fn inode(metadata: &Metadata) -> u64 {
    std::os::unix::fs::MetadataExt::ino(metadata)
}

#[cfg(not(unix))]
fn inode(_: &Metadata) -> u64 {
    0
}

/// A program can set a file's modification time back, but not this one.
#[cfg(unix)]
fn change_time(metadata: &Metadata) -> Option<SystemTime> {
    use std::os::unix::fs::MetadataExt;
    let seconds = metadata.ctime().max(0) as u64;
    SystemTime::UNIX_EPOCH.checked_add(Duration::new(seconds, metadata.ctime_nsec() as u32))
}

#[cfg(not(unix))]
fn change_time(metadata: &Metadata) -> Option<SystemTime> {
    metadata.modified().ok()
}
