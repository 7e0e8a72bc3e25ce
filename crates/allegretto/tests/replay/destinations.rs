//! Recording to a writer, and to memory.

use std::io::{self, BufWriter, Read, Write};

use allegretto::*;

use crate::{SECOND, count_steps, ms, open, replaying};

#[test]
fn a_writer_has_the_whole_recording_once_the_runtime_is_gone() {
    let (mut reader, writer) = io::pipe().unwrap();
    let builder = Runtime::builder().record_to(BufWriter::new(writer), &7);
    count_steps(builder.test(Script::new().wait(SECOND + ms(1)).quit()).unwrap(), 1).unwrap();
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).unwrap();
    assert_eq!(open(&bytes).header(), Ok(7));
    assert_eq!(count_steps(replaying(Runtime::builder(), &bytes), 1).unwrap(), 40);
}

#[test]
fn a_writer_that_fails_ends_the_recording_with_a_message_and_not_the_game() {
    struct Broken;
    impl Write for Broken {
        fn write(&mut self, _: &[u8]) -> io::Result<usize> {
            Err(io::Error::other("the cable is out"))
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let (sender, messages) = std::sync::mpsc::channel();
    let builder =
        Runtime::builder().on_message(move |message| _ = sender.send(message.to_string()));
    let runtime = builder.record_to(Broken, &()).test(Script::new().wait(SECOND + ms(1)).quit());
    assert_eq!(count_steps(runtime.unwrap(), 1).unwrap(), 40);
    assert!(messages.try_recv().unwrap().contains("ends here: the cable is out"));
}

#[test]
fn each_copy_from_memory_plays_as_a_run_that_ended_there() {
    let mut runtime =
        Runtime::builder().record_in_memory(&()).test(Script::new().freeze(SECOND)).unwrap();
    for steps in [0, 2, 200] {
        while runtime.report().steps < steps {
            let step = runtime.wait_for(GAME).unwrap();
            runtime.check_state(step.number).unwrap();
        }
        let copy = runtime.recording().unwrap();
        assert!(open(&copy).summarize().unwrap().complete);
        assert_eq!(count_steps(replaying(Runtime::builder(), &copy), 1).unwrap(), steps);
    }
    assert_eq!(Runtime::builder().test(Script::new()).unwrap().recording(), None);
}
