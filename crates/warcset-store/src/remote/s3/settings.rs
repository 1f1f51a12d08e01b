//! The `AWS_` variables.

use super::{
    container::{ContainerCredentials, is_header_safe},
    transport::Transport,
};
use crate::{
    access::{Address, Options},
    remote::{
        client,
        fault::{Fault, Result},
        refusal::is_word,
    },
};
use object_store::{
    RetryConfig,
    aws::{AmazonS3Builder, AmazonS3ConfigKey as Key},
};
use reqwest::Certificate;
use std::{collections::BTreeMap, env, fs, sync::Arc};

const NO_CREDENTIALS: &str = "no credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, \
    or pass --no-sign-request for a public bucket or --instance-metadata for this machine's role";

#[derive(Clone)]
pub struct Settings {
    pub builder: AmazonS3Builder,
    pub transport: Transport,
}

/// An empty variable is an unset one.
fn variable(name: &str) -> Option<String> {
    env::var(name).ok().filter(|value| !value.is_empty())
}

impl Settings {
    pub fn from_environment(options: &Options) -> Result<Self> {
        // Sorted, so that of two names for one setting the same one always wins.
        let variables: BTreeMap<_, _> = env::vars_os().collect();
        let settings = variables.keys().filter_map(|name| {
            let name = name.to_str().filter(|name| name.starts_with("AWS_"))?;
            Some((name.to_ascii_lowercase().parse().ok()?, variable(name)?))
        });
        let builder =
            settings.fold(AmazonS3Builder::new(), |all, (key, value)| all.with_config(key, value));
        check(&builder)?;
        let transport = transport()?;
        let builder = with_credentials(builder, options)?
            .with_http_connector(transport.clone())
            .with_retry(RetryConfig { max_retries: 0, ..RetryConfig::default() })
            .with_disable_bulk_delete(true);
        Ok(Self { builder, transport })
    }

    pub fn get(&self, key: Key) -> Option<String> {
        self.builder.get_config_value(&key)
    }

    /// object_store has refused any value that is neither on nor off.
    pub fn is_on(&self, key: Key) -> bool {
        let value = self.get(key).map(|value| value.to_ascii_lowercase());
        value.is_some_and(|value| !matches!(&*value, "0" | "false" | "off" | "no" | "n"))
    }
}

/// object_store puts these into headers and URLs, and panics if it cannot.
fn check(builder: &AmazonS3Builder) -> Result<()> {
    let get = |key| builder.get_config_value(&key);
    for endpoint in [Key::Endpoint, Key::S3Endpoint, Key::StsEndpoint].into_iter().filter_map(get) {
        let address = Address::parse(&endpoint).and_then(|address| address.ok());
        if !address
            .is_some_and(|address| matches!(address, Address::Web(_)) && !address.has_secret())
            || endpoint.parse::<http::Uri>().is_err()
        {
            return Err(Fault::fatal("AWS_ENDPOINT_URL must be http(s)://HOST[:PORT][/PATH]"));
        }
    }
    if ![Key::AccessKeyId, Key::Token].into_iter().filter_map(get).all(|key| is_header_safe(&key))
        || !get(Key::Region).is_none_or(|region| is_word(&region))
    {
        return Err(Fault::fatal(
            "AWS_ACCESS_KEY_ID, AWS_SESSION_TOKEN or AWS_REGION has a stray character",
        ));
    }
    Ok(())
}

/// `AWS_CA_BUNDLE` replaces the machine's authorities, as it does for AWS's own tools.
fn transport() -> Result<Transport> {
    let Some(path) = variable("AWS_CA_BUNDLE") else {
        return client::build(|builder| builder).map(Transport);
    };
    let fault = |cause: String| Fault::fatal(format_args!("AWS_CA_BUNDLE: {path}: {cause}"));
    let pem = fs::read(&path).map_err(|error| fault(error.to_string()))?;
    let roots = Certificate::from_pem_bundle(&pem).ok().filter(|roots| !roots.is_empty());
    let roots = roots.ok_or_else(|| fault("no certificates in PEM form".into()))?;
    let client = client::build(|builder| builder.tls_certs_only(roots.clone()));
    client.map(Transport).map_err(|cause| fault(cause.message))
}

/// In the order of AWS's SDKs: keys, a web identity, the container, the instance.
fn with_credentials(builder: AmazonS3Builder, options: &Options) -> Result<AmazonS3Builder> {
    let get = |key| builder.get_config_value(&key);
    let has = |key| get(key).is_some();
    if options.anonymous {
        // With keys, however unused, nobody is asked for any.
        Ok(builder.with_skip_signature(true).with_access_key_id("").with_secret_access_key(""))
    } else if has(Key::AccessKeyId) && has(Key::SecretAccessKey)
        || has(Key::WebIdentityTokenFile) && has(Key::RoleArn)
        || has(Key::ContainerCredentialsRelativeUri) && options.instance_metadata
    {
        Ok(builder)
    } else if let Some(uri) = get(Key::ContainerCredentialsFullUri) {
        let token = variable("AWS_CONTAINER_AUTHORIZATION_TOKEN");
        let file = get(Key::ContainerAuthorizationTokenFile);
        Ok(builder.with_credentials(Arc::new(ContainerCredentials::new(&uri, token, file)?)))
    } else if options.instance_metadata {
        Ok(builder)
    } else {
        Err(Fault::fatal(NO_CREDENTIALS))
    }
}
