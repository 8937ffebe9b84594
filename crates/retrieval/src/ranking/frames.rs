//! Reads the stack traces in a task, and the places that it gives as a path with a line.

use regex::{Captures, Regex};
use sliver_model::pattern;

const MAX_FRAMES: usize = 60;

/// It has a function, a line or both.
#[derive(Debug, PartialEq)]
pub struct Frame<'t> {
    /// With forward slashes and without its extension. Where a trace gives no file, it is the name
    /// of the class, which most files share.
    pub path: String,
    pub function: Option<&'t str>,
    pub line: Option<u32>,
}

/// How one runtime prints a frame.
struct Format {
    /// Text without any of these has no such frame, which spares compiling the pattern.
    marks: &'static [&'static str],
    /// Its groups are `path` or `class`, and `function` and `line` where they are printed.
    pattern: fn() -> &'static Regex,
    innermost: Innermost,
}

#[derive(PartialEq)]
enum Innermost {
    First,
    Last,
}

const PYTHON: Format = Format {
    marks: &["File \""],
    pattern: || {
        pattern!(r#"File "(?<path>[^"]+)", line (?<line>[0-9]+), in (?<function>(?-u:\w)+)"#)
    },
    innermost: Innermost::Last,
};
const NOTEBOOK_OR_PYTEST: Format = Format {
    marks: &[".py"],
    pattern: || {
        pattern!(concat!(
            r"(?<path>[!-~]+\.py)(?::(?<line>[0-9]+)[,:]?)?",
            r" in (?-u:\w+\.)?(?<function>(?-u:\w)+)",
        ))
    },
    innermost: Innermost::Last,
};
const NODE_OR_JVM: Format = Format {
    marks: &["\tat ", "  at ", "\nat "],
    pattern: || {
        pattern!(concat!(
            r"at (?:async |new )?(?:[!-'*-~]*\.)?(?:lambda\$)?(?<function>(?-u:\w)+|<init>)",
            r"(?-u:\$\w*)*(?: \[as [!-~]+\])? ?\((?<path>[ -'*-~]+?):(?<line>[0-9]+)[:)]",
        ))
    },
    innermost: Innermost::First,
};
const DOTNET: Format = Format {
    marks: &["   at "],
    pattern: || {
        pattern!(concat!(
            r"(?mR)   at (?-u:[\w.]*\.)(?<class>(?-u:\w)+)(?:`[0-9])?\.(?:<>c[!-~]*\.)?<?",
            r"(?<function>(?-u:\w)+)(?:[>\[][!-~]*)?\([^):\n]*\)",
            r"(?: in (?<path>.+):line (?<line>[0-9]+)|$)",
        ))
    },
    innermost: Innermost::First,
};
const GO: Format = Format {
    marks: &[".go:"],
    pattern: || {
        pattern!(concat!(
            r"(?-u:\.(?<function>\w+?)(?:\.func[0-9.]+|\[\.\.\.\])?)\([^()\n]*\)\r?\n",
            r"[ \t]*(?<path>[!-~]+\.go):(?<line>[0-9]+)",
        ))
    },
    innermost: Innermost::First,
};
const RUST: Format = Format {
    marks: &[".rs:"],
    pattern: || {
        pattern!(concat!(
            r"(?-u)[0-9]: [ -~]*?::(?<function>\w+)(?:::\{\{closure\}\})*(?:::h[0-9a-f]{16})?",
            r"\r?\n[ \t]*at (?<path>[!-~]+\.rs):(?<line>[0-9]+)",
        ))
    },
    innermost: Innermost::First,
};
/// The path and the line that PHP prints are the caller's, and are read as a [`PLACE`].
const PHP: Format = Format {
    marks: &[".php("],
    pattern: || pattern!(r"(?-u)\): (?:\w+\\)*(?<class>\w+)(?:->|::)(?<function>\w+)\("),
    innermost: Innermost::First,
};
const RUBY: Format = Format {
    marks: &[":in "],
    pattern: || {
        pattern!(concat!(
            r"(?-u)(?<path>[!-~]+\.rb):(?<line>[0-9]+):in [`']",
            r"(?:[a-z][a-z0-9 ()]* in )?(?:[\w:]+[#.])?(?<function>\w+[?!=]?)'",
        ))
    },
    innermost: Innermost::First,
};
const SANITIZER_OR_GDB: Format = Format {
    marks: &["#0 ", "#1 "],
    pattern: || {
        pattern!(concat!(
            r"(?-u)#[0-9]+ +(?:0x[0-9a-f]+ in )?(?:[\w<>, *]+::)*(?<function>~?\w+)",
            r"(?:[ <(][ -~]*)? (?<path>(?:[A-Z]:)?[!-9;-~]+):(?<line>[0-9]+)",
        ))
    },
    innermost: Innermost::First,
};
/// A panic's place, a compiler's message, a frame without a name, or a link to a line.
const PLACE: Format = Format {
    marks: &["."],
    pattern: || pattern!(r"(?-u)(?<path>[-\w./\\]+\.[a-z]{1,4})(?::|#L|\()(?<line>[0-9]+)"),
    innermost: Innermost::First,
};
const FORMATS: [Format; 10] = [
    PYTHON,
    NOTEBOOK_OR_PYTEST,
    NODE_OR_JVM,
    DOTNET,
    GO,
    RUST,
    PHP,
    RUBY,
    SANITIZER_OR_GDB,
    PLACE,
];

/// Each trace's frames, innermost first, and then the other places.
pub fn stack_frames(text: &str) -> Vec<Frame<'_>> {
    let mut frames: Vec<Frame> = Vec::new();
    for format in FORMATS {
        for frame in format.frames_in(text) {
            if frames.len() < MAX_FRAMES && !frames.iter().any(|known| frame.repeats(known)) {
                frames.push(frame);
            }
        }
    }
    frames
}

pub fn without_extension(path: &str) -> String {
    let base = path.rsplit_once('.').map_or(path, |(base, _)| base);
    base.replace('\\', "/")
}

impl Format {
    fn frames_in<'t>(&self, text: &'t str) -> Vec<Frame<'t>> {
        if !self.marks.iter().any(|mark| text.contains(mark)) {
            return Vec::new();
        }
        let found = (self.pattern)().captures_iter(text);
        let mut frames: Vec<_> = found.filter_map(|found| Frame::new(&found)).collect();
        if self.innermost == Innermost::Last {
            frames.reverse();
        }
        frames
    }
}

impl<'t> Frame<'t> {
    fn new(found: &Captures<'t>) -> Option<Self> {
        let group = |name| found.name(name).map(|group| group.as_str());
        Some(Self {
            path: without_extension(group("path").or(group("class"))?),
            function: group("function"),
            line: group("line").and_then(|digits| digits.parse().ok()),
        })
    }

    fn repeats(&self, known: &Self) -> bool {
        known.path.ends_with(&self.path)
            && self.line == known.line
            && (self.function.is_none() || self.function == known.function)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each frame as `path:line function`, with a dash for what is missing.
    fn read(trace: &str) -> Vec<String> {
        let describe = |frame: &Frame| {
            let line = frame.line.map_or("-".to_owned(), |line| line.to_string());
            format!("{}:{line} {}", frame.path, frame.function.unwrap_or("-"))
        };
        stack_frames(trace).iter().map(describe).collect()
    }

    #[test]
    fn reads_python_from_its_last_frame() {
        let trace = "  File \"shop/views.py\", line 3, in order\n  \
                     File \"shop/mail.py\", line 9, in send";
        assert_eq!(read(trace), ["shop/mail:9 send", "shop/views:3 order"]);
        assert_eq!(read("shop/mail.py:9: in send"), ["shop/mail:9 send"]);
    }

    #[test]
    fn reads_node() {
        let trace = "    at Outbox.send [as post] (/app/lib/mail.js:9:14)\n    \
                     at async order (C:\\app\\views.ts:3:1)\n    at /app/main.js:7:2";
        let expected = [
            "/app/lib/mail:9 send",
            "C:/app/views:3 order",
            "/app/main:7 -",
        ];
        assert_eq!(read(trace), expected);
    }

    #[test]
    fn reads_java_and_kotlin() {
        let trace = "\tat shop.Outbox$Queue.lambda$send$0(Outbox.java:9)\n\
                     \tat app//shop.ViewsKt.order$default(Views.kt:3)";
        assert_eq!(read(trace), ["Outbox:9 send", "Views:3 order"]);
    }

    #[test]
    fn reads_csharp_with_and_without_files() {
        let trace = "   at Shop.Outbox.Send(String to) in /src/Shop/Outbox.cs:line 9\n   \
                     at Shop.Views.<OrderAsync>d__4.MoveNext()\r\n   at Shop.Cart`1.Add[T](T item)";
        let expected = [
            "/src/Shop/Outbox:9 Send",
            "Views:- OrderAsync",
            "Cart:- Add",
        ];
        assert_eq!(read(trace), expected);
    }

    #[test]
    fn reads_go() {
        let trace = "example.com/shop/mail.(*Outbox).Send(0xc0001, {0x0, 0x0})\n\
                     \t/src/mail/outbox.go:9 +0x1d\nmain.order.func1()\n\t/src/main.go:3 +0x2";
        assert_eq!(
            read(trace),
            ["/src/mail/outbox:9 Send", "/src/main:3 order"]
        );
    }

    #[test]
    fn reads_rust() {
        let trace = "thread 'main' panicked at src/queue.rs:5:9:\n   \
                     3: <shop::mail::Outbox as shop::Post>::send::{{closure}}\n      \
                     at ./src/mail.rs:9:5\n   4: shop::order::h0123456789abcdef\n      \
                     at ./src/main.rs:3:1";
        let expected = ["./src/mail:9 send", "./src/main:3 order", "src/queue:5 -"];
        assert_eq!(read(trace), expected);
    }

    #[test]
    fn reads_php_as_a_callee_and_its_call() {
        let trace = "#0 /app/src/Views.php(3): Shop\\Mail\\Outbox->send('bo')";
        assert_eq!(read(trace), ["Outbox:- send", "/app/src/Views:3 -"]);
    }

    #[test]
    fn reads_old_and_new_ruby() {
        let trace = "lib/mail.rb:9:in `block (2 levels) in sent?'\n\
                     from lib/views.rb:3:in 'Shop::Views#order'";
        assert_eq!(read(trace), ["lib/mail:9 sent?", "lib/views:3 order"]);
    }

    #[test]
    fn reads_sanitizers_and_gdb() {
        let sanitizer = "#0 0x4f2a in shop::Outbox::send(char const*) /src/mail.cc:91:14\n\
                         #1 0x4f3b in order /src/views.c:3";
        assert_eq!(read(sanitizer), ["/src/mail:91 send", "/src/views:3 order"]);
        let gdb = "#0  send (to=0x0) at src/mail.c:9\n#1  0x00005555 in order () at views.c:3";
        assert_eq!(read(gdb), ["src/mail:9 send", "views:3 order"]);
    }

    #[test]
    fn reads_a_link_to_a_line() {
        let link = "see https://example.com/shop/blob/main/src/mail.rs#L9-L12";
        assert_eq!(read(link), ["//example.com/shop/blob/main/src/mail:9 -"]);
    }
}
