//! Every whole-product test is a module of this one binary, which keeps linking short.

mod built_sites;
mod check;
mod check_cases;
mod command_line;
mod other_tools;
mod runners;
mod safety;
mod terminal;
mod tokens;
mod tray;
mod window_before_after;
mod window_canvas;
mod window_chat;
mod window_decisions;
mod window_frameworks;
mod window_instant;
mod window_jobs;
mod window_knobs;
mod window_packages;
mod window_panel;
mod window_pick;
mod window_preview;
mod window_servers;
mod window_settings;
mod window_variants;
mod window_watchdog;
