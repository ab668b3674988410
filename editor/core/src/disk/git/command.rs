//! The shell command that git runs as the merge driver.
//!
//! Git takes a driver's failure for a conflict and keeps whatever is in our file, so a program that is
//! missing or that crashes would leave our side alone, with no sign of theirs. The command therefore
//! writes both sides between conflict markers whenever the program fails and has changed nothing.

use std::{env, path::Path};

const BEFORE: &str = "ours=$(cksum <%A); ";
const AFTER: &str = " merge %O %A %B --path %P && exit; \
    [ \"$ours\" = \"$(cksum <%A)\" ] && \
    { echo '<<<<<<< ours'; cat %A; echo; echo =======; cat %B; echo; echo '>>>>>>> theirs'; } >%O && \
    cat %O >%A; exit 1";

/// The command that merges with `program`, the `dunlin` executable.
pub(super) fn running(program: &Path) -> String {
    // Git expands `%` in the line, and then gives it to a shell.
    let program = program.to_string_lossy().replace('%', "%%");
    format!("{BEFORE}'{}'{AFTER}", program.replace('\'', r"'\''"))
}

/// Whether a command is one that [`running`] gives, for a program that is still there.
pub(super) fn is_sound(command: &str) -> bool {
    let quoted = (command.strip_prefix(BEFORE)).and_then(|rest| rest.strip_suffix(AFTER));
    let program = quoted.and_then(|it| it.strip_prefix('\'')?.strip_suffix('\''));
    program.is_some_and(|it| Path::new(&it.replace(r"'\''", "'").replace("%%", "%")).is_file())
}

/// The program of a plain command, such as one that was typed by hand, if it is not there.
pub(super) fn missing_program(command: &str) -> Option<&str> {
    let program = match command.chars().next()? {
        quote @ ('\'' | '"') => command.split(quote).nth(1)?,
        _ => command.split_whitespace().next()?,
    };
    let name = format!("{program}{}", env::consts::EXE_SUFFIX);
    let folders = env::var_os("PATH").unwrap_or_default();
    let is_there = Path::new(program).is_file()
        || env::split_paths(&folders).any(|folder| folder.join(&name).is_file());
    // What the shell would expand is not known here.
    (!is_there && !program.contains(['$', '~', '%', '='])).then_some(program)
}
