//! `--config`: a TOML file whose keys are flags. They go through the same parser as flags do.

use crate::commands::Cli;
use anyhow::Result;
use clap::{
    Arg, ArgAction, Command, CommandFactory, FromArgMatches, error::ErrorKind, parser::ValueSource,
};
use std::{collections::BTreeSet, ffi::OsString, fs, path::PathBuf};
use toml::{Table, Value};
use warcset_pipeline::Error;

/// Every switch also takes `=false`, so that a flag can overrule the file either way.
fn command() -> Command {
    let is_switch = |arg: &Arg| matches!(arg.get_action(), ArgAction::SetTrue);
    Cli::command().mut_subcommands(|command| {
        command.mut_args(|arg| match is_switch(&arg) {
            true => arg.num_args(0..=1).require_equals(true).default_missing_value("true"),
            false => arg,
        })
    })
}

pub fn parse() -> Result<Cli> {
    let mut words: Vec<OsString> = std::env::args_os().collect();
    // Required arguments may be in the file, so the first look lets them be missing.
    let given = command().ignore_errors(true).try_get_matches_from(&words).unwrap_or_default();
    let Some((name, given, path)) = given.subcommand().and_then(|(name, given)| {
        Some((name, given, given.try_get_one::<PathBuf>("config").ok()??))
    }) else {
        // Help is shown for the plain switches.
        let sets_switch = |word: &OsString| {
            word.to_str().is_some_and(|word| word.ends_with("=false") || word.ends_with("=true"))
        };
        let cli = if words.iter().any(sets_switch) { command() } else { Cli::command() };
        return Ok(Cli::from_arg_matches(&cli.get_matches_from(words))?);
    };
    let fault = |cause: String| Error::Usage(format!("{}: {cause}", path.display()));
    let bytes = fs::read(path).map_err(|error| fault(error.to_string()))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let table: Table = text.parse().map_err(|error: toml::de::Error| {
        let line = error.span().map_or(1, |span| 1 + text[..span.start].matches('\n').count());
        fault(format!("line {line}: {}", error.message()))
    })?;

    let cli = command();
    let find = |command: &str, key: &str| {
        let mut args = cli.find_subcommand(command)?.get_arguments();
        args.find(|arg| key != "config" && arg.get_long().unwrap_or(arg.get_id().as_str()) == key)
    };
    let is_given =
        |arg: &Arg| given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine);
    let names_inputs =
        ["inputs", "inputs-from"].iter().any(|key| find(name, key).is_some_and(is_given));
    let (mut flags, mut positionals) = (Vec::new(), Vec::new());
    let mut keys = BTreeSet::new();
    for (written, value) in &table {
        let key = written.to_ascii_lowercase().replace('_', "-");
        if !keys.insert(key.clone()) {
            return Err(fault(format!("`{written}` is given twice")).into());
        }
        let arg = match (find(name, &key), find("scan", &key)) {
            (None, None) => return Err(fault(format!("unknown key `{written}`")).into()),
            // One file serves every command, but only a scan takes its inputs and output from it.
            (Some(_), _)
                if name != "scan"
                    && matches!(&*key, "inputs" | "inputs-from" | "output" | "json") =>
            {
                continue;
            }
            (Some(arg), _) if is_given(arg) || (names_inputs && key.starts_with("inputs")) => {
                continue;
            }
            (Some(arg), _) => arg,
            (None, _) => continue,
        };
        if value.is_array() && !matches!(arg.get_action(), ArgAction::Append) {
            return Err(fault(format!("`{written}` takes one value")).into());
        }
        for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
            let value = match value {
                Value::String(text) => text.clone(),
                Value::Integer(number) => number.to_string(),
                Value::Boolean(switch) => switch.to_string(),
                other => {
                    return Err(
                        fault(format!("`{written}` cannot be a {}", other.type_str())).into()
                    );
                }
            };
            if arg.is_positional() {
                positionals.push(value)
            } else {
                flags.push(format!("--{key}={value}"))
            }
        }
    }
    words.splice(2..2, flags.into_iter().map(Into::into));
    if !positionals.is_empty() && !words.contains(&"--".into()) {
        words.push("--".into());
    }
    words.extend(positionals.into_iter().map(Into::into));
    let matches = cli.try_get_matches_from(words).unwrap_or_else(|error| {
        if matches!(
            error.kind(),
            ErrorKind::InvalidValue | ErrorKind::ValueValidation | ErrorKind::ArgumentConflict
        ) {
            crate::terminal::warn(format_args!("in {} or the flags:", path.display()));
        }
        error.exit()
    });
    Ok(Cli::from_arg_matches(&matches)?)
}
