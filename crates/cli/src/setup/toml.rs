//! Edits Codex's configuration, keeping its comments and layout.

use toml_edit::{Array, DocumentMut, Item, Table, value};

use super::{SERVER, files::Edited, with_own_flags};

const SERVERS: &str = "mcp_servers";

fn parse(text: &str) -> Result<DocumentMut, String> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        format!("it is not valid TOML ({})", error.message().trim())
    })
}

pub fn server_command(text: &str) -> Result<Option<Vec<String>>, String> {
    Ok(parse(text)?
        .get(SERVERS)
        .and_then(|servers| servers.get(SERVER))
        .map(|entry| {
            let args = entry
                .get("args")
                .and_then(Item::as_array)
                .into_iter()
                .flatten()
                .filter_map(|arg| arg.as_str());
            entry
                .get("command")
                .and_then(Item::as_str)
                .into_iter()
                .chain(args)
                .map(str::to_owned)
                .collect()
        }))
}

pub fn set_server(text: &str, command: &[String]) -> Edited {
    let old = server_command(text)?;
    let command = with_own_flags(command, old.clone());
    if old.as_ref() == Some(&command) {
        return Ok(text.to_owned());
    }
    let (mut document, mut headless) = (parse(text)?, Table::new());
    headless.set_implicit(true);
    let servers = document
        .entry(SERVERS)
        .or_insert(headless.into())
        .as_table_like_mut()
        .ok_or("its mcp_servers is not a table")?;
    if !servers.contains_key(SERVER) {
        servers.insert(SERVER, Table::new().into());
    }
    let entry = servers
        .get_mut(SERVER)
        .and_then(Item::as_table_like_mut)
        .ok_or("its entry for contextsliver is not a table")?;
    entry.insert("command", value(&command[0]));
    entry.insert("args", value(command[1..].iter().collect::<Array>()));
    Ok(document.to_string())
}

pub fn remove_server(text: &str) -> Edited {
    let mut document = parse(text)?;
    document
        .get_mut(SERVERS)
        .and_then(Item::as_table_like_mut)
        .map(|servers| servers.remove(SERVER));
    Ok(document.to_string())
}
