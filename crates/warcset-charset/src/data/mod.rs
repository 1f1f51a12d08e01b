//! The tab-separated files in data/, which tests check.

mod cost;

pub(crate) use cost::{Cost, NAT, UNLIMITED, cost};

/// The cells of each row below the header.
pub(crate) fn rows<const N: usize>(file: &'static str) -> impl Iterator<Item = [&'static str; N]> {
    file.lines().skip(1).map(|line| {
        let mut cells = line.split('\t');
        std::array::from_fn(|_| cells.next().unwrap_or_default())
    })
}

pub(crate) fn code_point(hex: &str) -> char {
    u32::from_str_radix(hex, 16).ok().and_then(char::from_u32).expect("a code point in data/")
}

/// The number beside `name` in a file of weights. The compiler works it out, so using one costs nothing.
pub(crate) const fn weight(file: &str, name: &str) -> f32 {
    let (mut rest, name) = (file.as_bytes(), name.as_bytes());
    while let [byte, after @ ..] = rest {
        rest = after;
        if *byte == b'\n'
            && let Some((key, [b'\t', number @ ..])) = rest.split_at_checked(name.len())
            && key.eq_ignore_ascii_case(name)
        {
            return decimal(number) as f32;
        }
    }
    panic!("a weight is missing from its file in data/")
}

/// The number before the next tab.
const fn decimal(mut text: &[u8]) -> f64 {
    let (mut digits, mut divisor, mut step) = (0.0, 1.0, 1.0);
    while let [byte, rest @ ..] = text {
        match byte {
            b'-' => divisor = -1.0,
            b'.' => step = 10.0,
            b'0'..=b'9' => {
                (digits, divisor) = (10.0 * digits + (*byte - b'0') as f64, divisor * step)
            }
            b'\t' => break,
            _ => panic!("a weight in data/ is no decimal number"),
        }
        text = rest;
    }
    digits / divisor
}

/// An enum whose variants are the rows of a file in data/weights. The file gives each one's value,
/// says whether it is fitted or judged, and gives its reason.
macro_rules! weights {
    ($visibility:vis enum $name:ident in $file:literal { $($variant:ident),+ $(,)? }) => {
        #[derive(Clone, Copy, PartialEq, strum::IntoStaticStr)]
        #[strum(serialize_all = "snake_case", const_into_str)]
        $visibility enum $name { $($variant),+ }

        // No file needs all three forms.
        #[allow(dead_code)]
        impl $name {
            #[inline]
            fn row(self) -> (f32, $crate::data::Cost) {
                const FILE: &str =
                    include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/weights/", $file));
                const ROWS: &[(f32, $crate::data::Cost)] = &[$({
                    let value = $crate::data::weight(FILE, $name::$variant.into_str());
                    (value, (value * $crate::data::NAT as f32).round() as _)
                }),+];
                ROWS[self as usize]
            }

            /// The number in the file.
            #[inline]
            pub fn value(self) -> f32 {
                self.row().0
            }

            /// That number of nats.
            #[inline]
            pub fn cost(self) -> $crate::data::Cost {
                self.row().1
            }

            /// That number of things.
            #[inline]
            pub fn count(self) -> usize {
                self.row().0 as usize
            }
        }
    };
}
pub(crate) use weights;

#[test]
fn a_weight_is_the_number_in_its_own_row() {
    let file = "name\tvalue\nlead_in\t3\tx\nlead\t-10.36\tlead\t1\nsure\t0.9995\t\n";
    assert_eq!(["lead_in", "lead", "sure"].map(|name| weight(file, name)), [3.0, -10.36, 0.9995]);
}
