//! Messages and progress, all on standard error.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

/// The bars on show, which step aside for a message.
static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// Says what the command decided or did.
pub fn note(message: impl Display) {
    say("note", message);
}

/// Points out something that is probably a mistake, once.
pub fn warn(message: impl Display) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if GIVEN.lock().is_ok_and(|mut given| given.insert(message.to_string())) {
        say("warning", message);
    }
}

/// Says why the command stops.
pub fn error(message: impl Display) {
    say("error", message);
}

fn say(label: &str, message: impl Display) {
    // With standard error closed there is nobody left to tell.
    BARS.suspend(|| writeln!(std::io::stderr(), "{label}: {message}").ok());
}

/// A bar for `total` steps. It shows only on a terminal, and goes when it is dropped.
pub fn bar(task: &'static str, total: usize) -> ProgressBar {
    show(ProgressBar::new(total as u64), task, "{msg} {bar:32} {percent}%, {eta} left")
}

/// Like [`bar`], for work whose length is unknown.
pub fn spinner(task: &'static str) -> ProgressBar {
    let spinner = show(ProgressBar::no_length(), task, "{msg} {spinner} {elapsed}");
    if std::io::stderr().is_terminal() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    spinner
}

fn show(bar: ProgressBar, task: &'static str, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are fixed");
    BARS.add(bar).with_style(style).with_message(task).with_finish(ProgressFinish::AndClear)
}

/// `1 island`, `2 islands`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A number for people: three decimals at most, with no trailing zeros.
pub fn rounded(value: impl Into<f64>) -> f64 {
    (value.into() * 1000.0).round() / 1000.0 + 0.0
}
