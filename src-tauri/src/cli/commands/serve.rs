use fettle_engine::api::{Engine, Project};
use fettle_engine::model::Result;

use crate::reply::Reply;
use crate::show;
use crate::viewer::Viewer;

/// Prints the address, and serves until Ctrl-C.
pub async fn serve(
    engine: &Engine,
    project: Option<Project>,
    port: Option<u16>,
    as_json: bool,
) -> Result<Reply> {
    let viewer = Viewer::bind(port).await?;
    let serving = async {
        let (url, root) = (viewer.url(), project.as_ref().map(Project::root));
        Reply::new(&serde_json::json!({ "url": url }), show::jobs::served(&url, root))?.print(as_json)?;
        viewer.serve(engine.clone(), project).await
    };
    tokio::select! {
        biased;
        _ = tokio::signal::ctrl_c() => (),
        served = serving => served?,
        () = notice_dead_workers(engine) => (),
    }
    Ok(Reply::nothing_more())
}

/// A killed worker rings no bell, and its job would show as working for ever.
async fn notice_dead_workers(engine: &Engine) {
    loop {
        tokio::time::sleep(std::time::Duration::from_secs(2)).await;
        // The page reports a database that cannot be read.
        let _ = super::worker::start_if_needed(engine).await;
    }
}
