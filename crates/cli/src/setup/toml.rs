//! Edits Codex's configuration, keeping its comments and layout.

use toml_edit::{Array, DocumentMut, Item, Table, TomlError, Value, value};

use super::{SERVER, editor::Edited};

const SERVERS: &str = "mcp_servers";

pub fn server_command(text: &str) -> Result<Option<Vec<String>>, String> {
    let document = parse(text)?;
    let Some(entry) = document
        .get(SERVERS)
        .and_then(|servers| servers.get(SERVER))
    else {
        return Ok(None);
    };
    let mut command = Vec::new();
    if let Some(program) = entry.get("command").and_then(Item::as_str) {
        command.push(program.to_owned());
    }
    if let Some(args) = entry.get("args").and_then(Item::as_array) {
        command.extend(args.iter().filter_map(Value::as_str).map(str::to_owned));
    }
    Ok(Some(command))
}

pub fn set_server(text: &str, command: &[String]) -> Edited {
    let mut document = parse(text)?;
    // An implicit table gets no `[mcp_servers]` line of its own.
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let servers = document.entry(SERVERS).or_insert(implicit.into());
    let servers = servers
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
    entry.insert("args", value(Array::from_iter(&command[1..])));
    Ok(document.to_string())
}

pub fn remove_server(text: &str) -> Edited {
    let mut document = parse(text)?;
    if let Some(servers) = document.get_mut(SERVERS).and_then(Item::as_table_like_mut) {
        servers.remove(SERVER);
    }
    Ok(document.to_string())
}

fn parse(text: &str) -> Result<DocumentMut, String> {
    let invalid = |error: TomlError| format!("it is not valid TOML ({})", error.message().trim());
    text.parse().map_err(invalid)
}
