//! What one more capture costs, in numbers that a noisy machine does not change. It needs Valgrind:
//! `cargo bench -p warcset-captures`.

#[path = "../tests/crawls/mod.rs"]
mod crawls;

use std::{env, error::Error, fs, path::Path, process::Command};

/// The pages of the smaller of two crawls. What a run costs only once drops out of their difference.
const PAGES: [usize; 3] = [200, 400, 4096];

fn main() -> Result<(), Box<dyn Error>> {
    if let [_, command, path] = &Vec::from_iter(env::args())[..]
        && command == "scan"
    {
        println!("{}", crawls::scan(fs::read(path)?)?);
        return Ok(());
    }
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("costs.warc.gz");
    println!("| Record | Instructions | Less inflating | Allocations |\n|---|---|---|---|");
    for (page, pages) in crawls::PAGES.iter().zip(PAGES) {
        let measure = |pages| {
            fs::write(&path, page.crawl(pages)?)?;
            counts(&path)
        };
        let (few, more) = (measure(pages)?, measure(2 * pages)?);
        let [all, inflating, allocations] = [0, 1, 2].map(|at| (more[at] - few[at]) / pages as f64);
        println!("| {} | {all:.0} | {:.0} | {allocations:.1} |", page.name, all - inflating);
    }
    Ok(())
}

/// A scan's instructions, those of them that are libdeflate's, and its allocations.
fn counts(warc: &Path) -> Result<[f64; 3], Box<dyn Error>> {
    let profile = warc.with_extension("cachegrind");
    let run = Command::new("valgrind")
        .args(["--tool=cachegrind", "--cache-sim=no", "--quiet"])
        .arg(format!("--cachegrind-out-file={}", profile.display()))
        .args([&env::current_exe()?, Path::new("scan"), warc])
        .output()
        .map_err(|error| format!("cannot run valgrind: {error}"))?;
    if !run.status.success() {
        return Err(String::from_utf8_lossy(&run.stderr).into());
    }
    let (mut all, mut inflating, mut is_inflating) = (0.0, 0.0, false);
    for line in fs::read_to_string(profile)?.lines() {
        if let Some(function) = line.strip_prefix("fn=") {
            let names = ["decompress", "decode_table", "litlen", "crc32"];
            is_inflating = !function.contains("::") && names.iter().any(|it| function.contains(it));
        } else if let Some((_, count)) =
            line.split_once(' ').filter(|it| it.0.parse::<u32>().is_ok())
        {
            let count: f64 = count.trim().parse()?;
            (all, inflating) = (all + count, inflating + if is_inflating { count } else { 0.0 });
        }
    }
    Ok([all, inflating, str::from_utf8(&run.stdout)?.trim().parse()?])
}
