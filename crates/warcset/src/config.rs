//! `--config`: a TOML file whose keys are flags. Its values become those flags' defaults, so they
//! go through the same parsers, and a flag that is given wins.

use crate::commands::Cli;
use anyhow::Result;
use clap::{
    Arg, ArgAction, ArgMatches, Command, CommandFactory, FromArgMatches, Id, builder::Resettable,
    error::ErrorKind, parser::ValueSource,
};
use std::{
    any::TypeId,
    collections::BTreeMap,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};
use toml::{Table, Value};
use warcset_store::Error;

const INPUT_KEYS: [&str; 2] = ["inputs", "inputs-from"];

/// The file's values, each with its key as written, by the name of their flag.
type Config = BTreeMap<String, (String, Value)>;
type Defaults = BTreeMap<Id, Vec<String>>;

/// Parses a command line, the program's name first. Help, the version and a fault in the flags
/// come back as a [`clap::Error`].
pub fn parse_from(args: Vec<OsString>) -> Result<Cli> {
    let cli = with_switch_values();
    // Required arguments may be in the file, so the first look lets them be missing.
    let given = cli.clone().ignore_errors(true).try_get_matches_from(&args).unwrap_or_default();
    let Some((command, given, path)) = given.subcommand().and_then(|(name, given)| {
        Some((cli.find_subcommand(name)?, given, given.try_get_one::<PathBuf>("config").ok()??))
    }) else {
        // Help is shown for the plain switches.
        let sets_switch = |word: &OsString| {
            word.to_str().is_some_and(|word| word.ends_with("=false") || word.ends_with("=true"))
        };
        let cli = if args.iter().any(sets_switch) { cli } else { Cli::command() };
        return Ok(Cli::from_arg_matches(&cli.try_get_matches_from(args)?)?);
    };
    let defaults = read(path, &cli)
        .and_then(|config| defaults(&config, command, given))
        .map_err(|cause| Error::Usage(format!("{}: {cause}", path.display())))?;
    let matches = check_conflicts(command, given, &defaults).and_then(|()| {
        let cli = cli.clone().mut_subcommand(command.get_name(), |own| apply(own, &defaults));
        cli.try_get_matches_from(args)
    });
    let matches = matches.inspect_err(|error| {
        use ErrorKind::{ArgumentConflict, InvalidValue, ValueValidation};
        if matches!(error.kind(), InvalidValue | ValueValidation | ArgumentConflict) {
            crate::terminal::warn(format_args!("in {} or the flags:", path.display()));
        }
    })?;
    Ok(Cli::from_arg_matches(&matches)?)
}

/// Every switch also takes `=false`, so that a flag can overrule the file either way.
fn with_switch_values() -> Command {
    Cli::command().mut_subcommands(|command| {
        command.mut_args(|arg| match arg.get_action() {
            ArgAction::SetTrue => {
                arg.num_args(0..=1).require_equals(true).default_missing_value("true")
            }
            _ => arg,
        })
    })
}

fn key_of(arg: &Arg) -> &str {
    arg.get_long().unwrap_or(arg.get_id().as_str())
}

fn is_given(given: &ArgMatches, arg: &Arg) -> bool {
    given.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
}

/// One file serves every command, so a key is known if any command has it.
fn read(path: &Path, cli: &Command) -> Result<Config, String> {
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let table: Table = text.parse().map_err(|error: toml::de::Error| {
        let line = error.span().map_or(1, |span| 1 + text[..span.start].matches('\n').count());
        format!("line {line}: {}", error.message())
    })?;
    let has_config =
        |command: &&Command| command.get_arguments().any(|arg| arg.get_id() == "config");
    let mut config = Config::new();
    for (written, value) in table {
        let key = written.to_ascii_lowercase().replace('_', "-");
        let mut args = cli.get_subcommands().filter(has_config).flat_map(Command::get_arguments);
        if config.contains_key(&key) {
            return Err(format!("`{written}` is given twice"));
        }
        if key == "config" || !args.any(|arg| key_of(arg) == key) {
            return Err(format!("unknown key `{written}`"));
        }
        config.insert(key, (written, value));
    }
    Ok(config)
}

/// The file's values for the arguments of `command` that were not given.
fn defaults(config: &Config, command: &Command, given: &ArgMatches) -> Result<Defaults, String> {
    let is_input = |arg: &Arg| INPUT_KEYS.contains(&key_of(arg));
    let names_inputs = command.get_arguments().any(|arg| is_input(arg) && is_given(given, arg));
    let mut defaults = Defaults::new();
    for arg in command.get_arguments().filter(|arg| !is_given(given, arg)) {
        let entry = match (command.get_name(), key_of(arg)) {
            _ if is_input(arg) && names_inputs => None,
            ("scan", key) | ("export", key @ ("inputs" | "inputs-from")) => config.get(key),
            // These say what a scan reads and writes, and would mean something else elsewhere.
            (_, "inputs" | "inputs-from" | "output" | "json" | "force") => None,
            (_, "tables") => config.get("tables").or(config.get("output")),
            (_, key) => config.get(key),
        };
        if let Some((written, value)) = entry {
            let values =
                values(command, arg, value).map_err(|cause| format!("`{written}` {cause}"))?;
            defaults.extend((!values.is_empty()).then(|| (arg.get_id().clone(), values)));
        }
    }
    Ok(defaults)
}

fn values(command: &Command, arg: &Arg, value: &Value) -> Result<Vec<String>, String> {
    let is_switch = matches!(arg.get_action(), ArgAction::SetTrue);
    let may_be_bare = !is_switch && arg.get_num_args().is_some_and(|range| range.min_values() == 0);
    let text = |value: &Value| match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) if takes_fractions(arg) => Ok(number.to_string()),
        Value::Boolean(switch) => Ok(switch.to_string()),
        other => Err(format!("cannot be a {}", other.type_str())),
    };
    match value {
        Value::Boolean(true) if may_be_bare => Ok(bare_value(command, arg)),
        Value::Array(values) if matches!(arg.get_action(), ArgAction::Append) => {
            values.iter().map(text).collect()
        }
        Value::Array(_) => Err("takes one value".into()),
        value => Ok(vec![text(value)?]),
    }
}

fn takes_fractions(arg: &Arg) -> bool {
    let parsed = arg.get_value_parser().type_id();
    parsed == TypeId::of::<f64>() || parsed == TypeId::of::<f32>()
}

/// What a flag such as `--text[=FORM]` means without its value. clap has no getter for that.
fn bare_value(command: &Command, arg: &Arg) -> Vec<String> {
    let alone = command.clone().no_binary_name(true).ignore_errors(true);
    let matches = alone.try_get_matches_from([format!("--{}", key_of(arg))]).unwrap_or_default();
    let values = matches.try_get_raw(arg.get_id().as_str()).ok().flatten();
    values.into_iter().flatten().map(|value| value.to_string_lossy().into_owned()).collect()
}

/// clap looks for conflicts only among the arguments that were given.
fn check_conflicts(
    command: &Command,
    given: &ArgMatches,
    defaults: &Defaults,
) -> Result<(), clap::Error> {
    let is_in_file =
        |arg: &Arg| defaults.get(arg.get_id()).is_some_and(|values| values != &["false"]);
    let present: Vec<&Arg> =
        command.get_arguments().filter(|arg| is_in_file(arg) || is_given(given, arg)).collect();
    let are_alternatives = |a: &Arg, b: &Arg| {
        command.get_groups().any(|group| {
            let holds = |arg: &Arg| group.get_args().any(|id| id == arg.get_id());
            holds(a) && holds(b) && !group.clone().is_multiple()
        })
    };
    let mut pairs = present.iter().flat_map(|&a| present.iter().map(move |&b| (a, b)));
    let conflict = pairs.find(|&(a, b)| {
        a != b && (command.get_arg_conflicts_with(a).contains(&b) || are_alternatives(a, b))
    });
    conflict.map_or(Ok(()), |(a, b)| {
        let cause =
            format!("the argument '--{}' cannot be used with '--{}'\n", key_of(a), key_of(b));
        Err(clap::Error::raw(ErrorKind::ArgumentConflict, cause))
    })
}

fn apply(command: Command, defaults: &Defaults) -> Command {
    let has_list = defaults.contains_key("inputs_from");
    command.mut_args(|arg| match defaults.get(arg.get_id()) {
        // To clap a default meets no requirement, but a conflict with a given flag lifts them all.
        Some(values) => arg
            .default_values(values)
            .conflicts_with("config")
            .required_unless_present(Resettable::Reset),
        None if has_list && arg.get_id() == "inputs" => {
            arg.required_unless_present(Resettable::Reset)
        }
        None => arg,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::arg;

    /// What the flags and the file give the argument `id` of a made-up command.
    fn parsed(name: &'static str, file: &str, flags: &str, id: &str) -> Option<String> {
        let text = arg!(--text[FORM]).require_equals(true).default_missing_value("full");
        let command = Command::new(name).no_binary_name(true).args([
            arg!(--config <FILE>),
            arg!([tables]),
            arg!(--output <OUT>),
            arg!(--repair).requires("text"),
            arg!(--share <P>).value_parser(clap::value_parser!(f64)),
            text,
        ]);
        let args = || ["--config=c"].into_iter().chain(flags.split_whitespace());
        let given = command.clone().ignore_errors(true).get_matches_from(args());
        let table = file.parse::<Table>().unwrap().into_iter();
        let config = table.map(|(key, value)| (key.clone(), (key, value))).collect();
        let defaults = defaults(&config, &command, &given).unwrap();
        let matches = apply(command, &defaults).try_get_matches_from(args()).unwrap();
        Some(matches.get_raw(id)?.next()?.to_str()?.into())
    }

    #[test]
    fn a_flag_with_an_optional_value_is_a_switch_or_a_string() {
        for (file, flags, form) in [
            ("text = true", "", Some("full")),
            ("text = false", "", Some("false")),
            ("text = 'visible'", "", Some("visible")),
            ("text = 'visible'", "--text", Some("full")),
            ("text = true", "--repair", Some("full")),
        ] {
            assert_eq!(parsed("scan", file, flags, "text").as_deref(), form, "{file} {flags}");
        }
    }

    #[test]
    fn what_a_scan_writes_is_what_another_command_reads() {
        assert_eq!(parsed("merge", "output = 'out'", "", "tables").unwrap(), "out");
        assert_eq!(parsed("merge", "output = 'out'", "other", "tables").unwrap(), "other");
        assert_eq!(parsed("merge", "output = 'out'", "", "output"), None);
    }

    #[test]
    fn a_share_may_be_a_float() {
        assert_eq!(parsed("export", "share = 0.95", "", "share").unwrap(), "0.95");
    }
}
