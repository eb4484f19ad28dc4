//! Which results a person should see before they land.

use crate::model::{Change, name_paths};
use crate::project::Project;
use crate::tools::runnable::{is_link, is_obeyed, programs};

/// A sentence for each reason; none where the result may land unasked.
pub fn reasons(project: &Project, result: &[Change]) -> Vec<String> {
    let programs = programs(project, result);
    let reason = |verb: &str, rest: &str, applies: &dyn Fn(&Change) -> bool| {
        let paths: Vec<_> =
            result.iter().filter(|change| applies(change)).map(|change| change.path.clone()).collect();
        (!paths.is_empty()).then(|| format!("It {verb} {}{rest}.", name_paths(&paths)))
    };
    let reasons = [
        reason("deletes", "", &|change| change.after.is_none()),
        reason("adds a link at", "", &is_link),
        reason("changes", ", which tools run or obey", &|change| {
            change.after.is_some() && (is_obeyed(project, change) || programs.contains(&change.path))
        }),
        reason("edits", ", which the next build will overwrite", &|change| {
            project.is_generated(&change.path)
        }),
    ];
    reasons.into_iter().flatten().collect()
}

/// Whether starting one of the project's tools on the result could run what the agent chose.
pub fn may_run_code(project: &Project, result: &[Change]) -> bool {
    !crate::tools::runnable::among(project, result).is_empty()
}
