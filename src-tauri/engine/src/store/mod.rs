//! SQLite: the only thing that Fettle's processes share.

pub mod changes;
pub mod chats;
pub mod drafts;
pub mod entries;
pub mod events;
pub mod journals;
pub mod presets;
pub mod projects;
pub mod prune;
pub mod runs;

use std::path::Path;
use std::time::Duration;

use sqlx::sqlite::{
    SqliteArguments, SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous,
};
use sqlx::{SqliteConnection, SqlitePool};

use crate::model::{Error, ErrorCode, Result};
use crate::os::{self, Bell, FileLock, Home, Listener};

static MIGRATIONS: sqlx::migrate::Migrator = sqlx::migrate!();

#[derive(Clone)]
pub struct Store {
    home: Home,
    pool: SqlitePool,
    /// Its commits wait for the disk. The other pool's survive a crash of Fettle, but not a power cut.
    durable: SqlitePool,
    bell: Bell,
}

/// A write in progress. Dropping it takes the write back.
pub struct Transaction {
    inner: sqlx::SqliteTransaction<'static>,
    bell: Bell,
}

impl Store {
    pub async fn open(home: &Home) -> Result<Self> {
        let options = SqliteConnectOptions::new()
            .filename(home.database())
            .create_if_missing(true)
            .busy_timeout(Duration::from_secs(60));
        let pool = |size, synchronous| {
            SqlitePoolOptions::new()
                .max_connections(size)
                .test_before_acquire(false)
                .acquire_timeout(Duration::from_secs(120))
                .connect_lazy_with(options.clone().synchronous(synchronous))
        };
        let store = Self {
            home: home.clone(),
            pool: pool(4, SqliteSynchronous::Normal),
            durable: pool(1, SqliteSynchronous::Full),
            bell: Bell::new(home.bell()),
        };

        // SQLite does not wait for its turn to switch to WAL, so first starts take turns here.
        let lock = home.lock("database");
        let _lock = os::blocking(move || FileLock::wait(&lock)).await?;
        let format: i64 = sqlx::query_scalar("PRAGMA user_version").fetch_one(&store.pool).await?;
        let newest = MIGRATIONS.iter().map(|migration| migration.version).max().unwrap_or(0);
        if format > newest {
            let message = format!("{} was written by a newer Fettle.", home.database().display());
            return Err(Error::new(ErrorCode::Database, message).with_fix("Update Fettle to open it."));
        }
        if format < newest {
            migrate(options, newest).await?;
        }
        Ok(store)
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    /// For reading. Writes go through [`Store::write`], so that other processes hear of them.
    pub fn pool(&self) -> &SqlitePool {
        &self.pool
    }

    pub async fn write(&self) -> Result<Transaction> {
        self.begin(&self.pool).await
    }

    /// A write of one statement.
    pub async fn execute(&self, query: sqlx::query::Query<'_, sqlx::Sqlite, SqliteArguments>) -> Result<()> {
        let mut write = self.write().await?;
        query.execute(write.db()).await?;
        write.commit().await
    }

    /// A write that is on the disk when its commit returns.
    pub async fn write_durably(&self) -> Result<Transaction> {
        self.begin(&self.durable).await
    }

    /// Taking the write lock at the start makes a busy database a wait, and never an error halfway.
    async fn begin(&self, pool: &SqlitePool) -> Result<Transaction> {
        Ok(Transaction { inner: pool.begin_with("BEGIN IMMEDIATE").await?, bell: self.bell.clone() })
    }

    pub fn listen(&self) -> Listener {
        self.bell.listen()
    }
}

impl Transaction {
    pub fn db(&mut self) -> &mut SqliteConnection {
        &mut self.inner
    }

    pub async fn commit(self) -> Result<()> {
        self.inner.commit().await?;
        self.bell.ring();
        Ok(())
    }
}

/// A project's root as a column. Only roots that are UTF-8 can be opened.
fn text(root: &Path) -> String {
    root.to_string_lossy().into_owned()
}

/// `matches` has the first two rows whose id contains `part`; `listing` is the command that shows them all.
fn only_match<T>(mut matches: Vec<T>, what: &str, part: &str, listing: &str) -> Result<T> {
    let error = match (matches.pop(), matches.is_empty()) {
        _ if part.is_empty() => Error::new(ErrorCode::BadInput, "The id is empty."),
        (Some(only), true) => return Ok(only),
        (Some(_), false) => {
            Error::new(ErrorCode::BadInput, format!("More than one {what} has “{part}” in its id."))
        }
        (None, _) => Error::new(ErrorCode::NotFound, format!("No {what} has “{part}” in its id.")),
    };
    Err(error.with_fix(format!("`{listing}` lists the ids.")))
}

async fn migrate(options: SqliteConnectOptions, newest: i64) -> Result<()> {
    let options = options.pragma("auto_vacuum", "INCREMENTAL").journal_mode(SqliteJournalMode::Wal);
    let pool = SqlitePoolOptions::new().max_connections(1).connect_with(options).await?;
    MIGRATIONS.run(&pool).await.map_err(sqlx::Error::from)?;
    sqlx::raw_sql(sqlx::AssertSqlSafe(format!("PRAGMA user_version = {newest}"))).execute(&pool).await?;
    pool.close().await;
    Ok(())
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        const SQLITE_FULL: &str = "13";
        if error.as_database_error().and_then(|error| error.code()).is_some_and(|code| code == SQLITE_FULL) {
            return Error::disk("write to Fettle's data folder", &std::io::ErrorKind::StorageFull.into());
        }
        Error::new(ErrorCode::Database, format!("Fettle could not use its database: {error}."))
            .with_fix("Check that its data folder can be written and that the disk has room.")
    }
}
