//! The parts of Criterion that the driver uses, so that clippy can check it without Criterion.
#![allow(dead_code)]

pub struct Criterion<M> {
    connection: Option<connection::Connection>,
    measurement: M,
}

mod measurement {
    pub trait ValueFormatter {
        fn scale_for_machines(&self, values: &mut [f64]) -> &'static str;
    }

    pub trait Measurement {
        fn formatter(&self) -> &dyn ValueFormatter;
    }
}

mod routine {
    pub trait Routine<M, T: ?Sized> {
        fn bench(&mut self, measurement: &M, iterations: &[u64], parameter: &T) -> Vec<f64>;
        fn warm_up(&mut self, measurement: &M, time: std::time::Duration, parameter: &T);
    }
}

mod connection {
    pub struct Connection {
        pub inner: std::cell::RefCell<InnerConnection>,
    }

    pub struct InnerConnection {
        pub socket: std::net::TcpStream,
    }
}

#[path = "../../src/cargo/driver.rs"]
mod driver;
