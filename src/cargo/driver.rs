//! critgate's driver. It is compiled into a copy of Criterion, as a child of its `connection`
//! module, and lets critgate request samples of any size in place of Criterion's own sampling.
//!
//! It has no dependencies, and must compile on edition 2018 and on old toolchains.
//!
//! For each benchmark it sends `DriverReady`, and then answers each request with `DriverSamples`.
//! A request is two big-endian u64: the iterations of a sample, and the number of samples. A
//! request for no samples ends the benchmark.

use crate::measurement::Measurement;
use crate::routine::Routine;
use crate::Criterion;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// The index of the next benchmark in this process.
static NEXT_INDEX: AtomicUsize = AtomicUsize::new(0);

const CBOR_TEXT: u8 = 3;
const CBOR_ARRAY: u8 = 4;
const CBOR_MAP: u8 = 5;

/// A length-prefixed CBOR message, framed like Criterion's own.
struct Message(Vec<u8>);

impl Message {
    fn new(kind: &str, field_count: usize) -> Message {
        let mut message = Message(vec![0; 4]);
        message.push_header(CBOR_MAP, 1);
        message.push_text(kind);
        message.push_header(CBOR_MAP, field_count);
        message
    }

    fn push_header(&mut self, major_type: u8, length: usize) {
        self.0.push((major_type << 5) | 26);
        self.0.extend_from_slice(&(length as u32).to_be_bytes());
    }

    fn push_text(&mut self, text: &str) {
        self.push_header(CBOR_TEXT, text.len());
        self.0.extend_from_slice(text.as_bytes());
    }

    fn push_numbers(&mut self, key: &str, numbers: &[f64]) {
        self.push_text(key);
        self.push_header(CBOR_ARRAY, numbers.len());
        for number in numbers {
            self.0.push(0xfb);
            self.0.extend_from_slice(&number.to_bits().to_be_bytes());
        }
    }

    fn send(mut self, socket: &mut TcpStream) {
        let length = (self.0.len() - 4) as u32;
        self.0[..4].copy_from_slice(&length.to_be_bytes());
        socket.write_all(&self.0).expect("critgate disconnected");
    }
}

fn read_integer(socket: &mut TcpStream) -> u64 {
    let mut bytes = [0; 8];
    socket
        .read_exact(&mut bytes)
        .expect("critgate disconnected");
    u64::from_be_bytes(bytes)
}

fn serve_requests<M: Measurement, T: ?Sized>(
    socket: &mut TcpStream,
    routine: &mut dyn Routine<M, T>,
    measurement: &M,
    parameter: &T,
) {
    let mut scale = [1.0];
    let mut ready = Message::new("DriverReady", 2);
    ready.push_text("unit");
    ready.push_text(measurement.formatter().scale_for_machines(&mut scale));
    ready.push_numbers("scaled_values", &scale);
    let _ = socket.set_nodelay(true);
    ready.send(socket);
    loop {
        let iteration_count = read_integer(socket);
        let sample_count = read_integer(socket) as usize;
        if sample_count == 0 {
            return;
        }
        let start = Instant::now();
        let totals = routine.bench(measurement, &vec![iteration_count; sample_count], parameter);
        let elapsed = start.elapsed();
        let mut reply = Message::new("DriverSamples", 3);
        reply.push_numbers("iters", &vec![iteration_count as f64; sample_count]);
        reply.push_numbers("times", &totals);
        reply.push_numbers("elapsed_ns", &[elapsed.as_nanos() as f64]);
        reply.send(socket);
    }
}

/// Run the benchmark until a profiler kills the process, or for 30 s.
fn loop_for_profiler<M: Measurement, T: ?Sized>(
    routine: &mut dyn Routine<M, T>,
    measurement: &M,
    parameter: &T,
) -> ! {
    routine.warm_up(measurement, Duration::from_secs(30), parameter);
    std::process::exit(0)
}

/// Handle one benchmark. Return false if critgate is not driving this process.
pub(crate) fn drive<M: Measurement, T: ?Sized>(
    routine: &mut dyn Routine<M, T>,
    criterion: &Criterion<M>,
    parameter: &T,
) -> bool {
    let mode = match std::env::var("CRITGATE_DRIVER") {
        Ok(mode) => mode,
        Err(_) => return false,
    };
    let index = NEXT_INDEX.fetch_add(1, Ordering::Relaxed);
    // Criterion's analysis starts threads, and from then on the allocator takes locks.
    if index == 0 && cfg!(feature = "rayon") {
        let _ = std::thread::spawn(|| ()).join();
    }
    if let Some(connection) = &criterion.connection {
        let socket = &mut connection.inner.borrow_mut().socket;
        serve_requests(socket, routine, &criterion.measurement, parameter);
    } else if mode == index.to_string() {
        loop_for_profiler(routine, &criterion.measurement, parameter);
    }
    true
}
