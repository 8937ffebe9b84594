//! Reads and replaces one of the user's files, keeping its encoding and its line ends.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use tempfile::NamedTempFile;

const BYTE_ORDER_MARK: char = '\u{feff}';

pub struct TextFile {
    pub path: PathBuf,
    /// Empty if the file does not exist.
    pub text: String,
    pub exists: bool,
    /// The encoding that its byte order mark names, if it has one.
    marked_encoding: Option<&'static Encoding>,
    has_crlf: bool,
}

impl TextFile {
    /// Refuses a file that is reached through a link out of the root.
    pub fn open(root: &Path, file: &str) -> io::Result<Self> {
        let path = root.join(file);
        let nearest_real = path
            .ancestors()
            .find_map(|path| dunce::canonicalize(path).ok());
        if nearest_real.is_some_and(|real| !real.starts_with(root)) {
            return Err(io::Error::other(
                "it is a link to a place outside the repository",
            ));
        }
        let bytes = match fs::read(&path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => {
                Vec::new()
            }
            Err(error) => return Err(error),
        };
        let (text, _, is_malformed) = UTF_8.decode(&bytes);
        if is_malformed {
            return Err(io::Error::other("it is neither UTF-8 nor UTF-16"));
        }
        // A file with mixed line ends is edited as it is.
        let line_ends = text.matches('\n').count();
        let has_crlf = line_ends > 0 && text.matches("\r\n").count() == line_ends;
        let text = if has_crlf {
            text.replace("\r\n", "\n")
        } else {
            text.into_owned()
        };
        Ok(Self {
            exists: path.exists(),
            path,
            text,
            marked_encoding: Encoding::for_bom(&bytes).map(|(encoding, _)| encoding),
            has_crlf,
        })
    }

    /// Writes beside the file and renames, so that a failure loses nothing. A link keeps pointing
    /// at the file.
    pub fn replace(&self, text: &str) -> io::Result<()> {
        let bytes = self.encode(text);
        if !self.exists {
            fs::create_dir_all(folder_of(&self.path))?;
            return fs::write(&self.path, bytes);
        }
        let real = dunce::canonicalize(&self.path)?;
        let temporary = NamedTempFile::new_in(folder_of(&real))?;
        fs::write(&temporary, bytes)?;
        fs::set_permissions(&temporary, fs::metadata(&real)?.permissions())?;
        temporary.persist(real)?;
        Ok(())
    }

    fn encode(&self, text: &str) -> Vec<u8> {
        let mut text = if self.has_crlf {
            text.replace('\n', "\r\n")
        } else {
            text.to_owned()
        };
        let Some(encoding) = self.marked_encoding else {
            return text.into_bytes();
        };
        text.insert(0, BYTE_ORDER_MARK);
        if encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    }
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
