use std::{
    fs,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};
use warcset_store::Location;

#[test]
fn a_stopped_scan_leaves_nothing_of_the_input_that_it_was_reading() {
    struct Impatient(AtomicBool);
    impl crate::inputs::Observer for Impatient {
        fn advance(&self, _: u64) {
            self.0.store(true, Relaxed);
        }
        fn should_stop(&self) -> bool {
            self.0.load(Relaxed)
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let (archive, root) = (folder.path().join("a.warc"), folder.path().join("out"));
    fs::write(&archive, "WARC/1.1\r\nWARC-Type: resource\r\nContent-Length: 1\r\n\r\na\r\n\r\n")
        .unwrap();
    let mut inputs = crate::inputs::Inputs::new(None);
    inputs.add(Location::new(archive).unwrap()).unwrap();
    let (output, observer) = (Location::new(&root).unwrap(), Impatient(false.into()));
    let report =
        crate::scan::scan(inputs, output, &Default::default(), Default::default(), &observer);
    assert!(report.unwrap().summary.stopped);
    assert_eq!(["records", ".staging"].map(|it| root.join(it).read_dir().unwrap().count()), [0, 0]);
}
