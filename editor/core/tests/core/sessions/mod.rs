//! What holds across documents, processes and changes on the disk.

mod current_files;
mod second_process;
mod settings;
mod shared_steps;
