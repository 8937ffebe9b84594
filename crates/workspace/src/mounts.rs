//! Tells the file systems that others write to without a word to this machine: those of a network,
//! of a virtual machine's host, and FUSE.

use std::path::Path;

/// The kind of file system that `path` is on, if it is such a one.
#[cfg(target_os = "linux")]
pub fn shared_file_system(path: &Path) -> Option<&'static str> {
    // The type's width differs from one architecture to another, and the numbers have 32 bits.
    kind_by_magic(rustix::fs::statfs(path).ok()?.f_type as u32)
}

#[cfg(target_os = "macos")]
pub fn shared_file_system(path: &Path) -> Option<&'static str> {
    /// From `sys/mount.h`.
    const MNT_LOCAL: u32 = 0x1000;
    let mount = rustix::fs::statfs(path).ok()?;
    let name = mount.f_fstypename.map(|byte| byte as u8);
    if String::from_utf8_lossy(&name).contains("fuse") {
        return Some("FUSE");
    }
    (mount.f_flags & MNT_LOCAL == 0).then_some("network")
}

/// A root is a real path, so a mapped drive and a folder of WSL are written as shares.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn shared_file_system(path: &Path) -> Option<&'static str> {
    use std::path::{Component, Prefix};
    let Component::Prefix(prefix) = path.components().next()? else {
        return None;
    };
    matches!(prefix.kind(), Prefix::UNC(..) | Prefix::VerbatimUNC(..)).then_some("network")
}

/// The numbers are those of `statfs(2)`, and of the drivers that it does not list.
#[cfg(target_os = "linux")]
fn kind_by_magic(magic: u32) -> Option<&'static str> {
    Some(match magic {
        0x6969 => "NFS",
        0x517b | 0xff53_4d42 | 0xfe53_4d42 => "SMB",
        0x0102_1997 => "9P",
        0x5346_4846 => "WSL",
        // virtiofs and sshfs among them.
        0x6573_5546 => "FUSE",
        0x786f_4256 => "VirtualBox",
        0x00c3_6400 => "Ceph",
        0x5346_414f | 0x6b41_4653 => "AFS",
        0x0bd0_0bd0 => "Lustre",
        _ => return None,
    })
}

#[cfg(target_os = "linux")]
#[test]
fn the_mount_of_a_windows_drive_is_shared_and_ext4_is_not() {
    assert_eq!(kind_by_magic(0x0102_1997), Some("9P"));
    assert_eq!(kind_by_magic(0xef53), None);
}
