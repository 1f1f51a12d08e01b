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

/// The number beside `name` in a file of weights.
pub(crate) fn weight(file: &'static str, name: &str) -> f32 {
    let row = rows(file).find(|&[key, _]| key == name);
    row.and_then(|[_, value]| value.parse().ok()).expect("every weight in data/")
}

/// An enum whose variants are the rows of a file in data/weights. The file gives each one's value,
/// says whether it is fitted or judged, and gives its reason.
macro_rules! weights {
    ($visibility:vis enum $name:ident in $file:literal { $($variant:ident),+ $(,)? }) => {
        #[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
        #[strum(serialize_all = "snake_case")]
        $visibility enum $name { $($variant),+ }

        // No file needs all three forms.
        #[allow(dead_code)]
        impl $name {
            #[inline]
            fn row(self) -> (f32, $crate::data::Cost) {
                const ALL: &[$name] = <$name as strum::VariantArray>::VARIANTS;
                const FILE: &str =
                    include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/data/weights/", $file));
                static ROWS: std::sync::LazyLock<[(f32, $crate::data::Cost); ALL.len()]> =
                    std::sync::LazyLock::new(|| {
                        std::array::from_fn(|index| {
                            let value = $crate::data::weight(FILE, ALL[index].into());
                            (value, (value * $crate::data::NAT as f32).round() as _)
                        })
                    });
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
