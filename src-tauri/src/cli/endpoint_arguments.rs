//! The flags of `fettle setup` for the `api` runner. Any of them chooses it.

#[derive(clap::Args)]
#[command(next_help_heading = "Local or API model")]
pub struct Endpoint {
    /// An OpenAI-compatible server; by default the one that is found on this computer
    #[arg(long, value_name = "URL")]
    pub address: Option<String>,
    /// One of that server's models
    #[arg(long)]
    pub model: Option<String>,
    /// The name of the environment variable that holds the server's key
    #[arg(long, value_name = "NAME", conflicts_with = "key_stdin")]
    pub key_variable: Option<String>,
    /// Read the server's key from standard input, and keep it in the system's keychain
    #[arg(long)]
    pub key_stdin: bool,
}
