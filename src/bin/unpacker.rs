//! A few kilobytes of wasm that unpack the viewer in the page. `build/packing.rs` has the format.

#[cfg(target_arch = "wasm32")]
mod exports {
    use std::cell::RefCell;
    use std::io::Read;

    use lzma_rust2::LzmaReader;

    thread_local! {
        /// The packed text, and then the viewer.
        static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    }

    #[unsafe(no_mangle)]
    extern "C" fn reserve(length: usize) {
        BUFFER.set(vec![0; length]);
    }

    #[unsafe(no_mangle)]
    extern "C" fn start() -> *mut u8 {
        BUFFER.with_borrow_mut(|buffer| buffer.as_mut_ptr())
    }

    /// Gives the viewer's length, which is 0 if the text is damaged.
    #[unsafe(no_mangle)]
    extern "C" fn unpack() -> usize {
        BUFFER.set(unpacked(BUFFER.take()).unwrap_or_default());
        BUFFER.with_borrow(Vec::len)
    }

    fn unpacked(mut text: Vec<u8>) -> Option<Vec<u8>> {
        text.iter_mut().filter(|digit| **digit == b'~').for_each(|digit| *digit = b'<');
        let (packed, mut viewer) = (z85::decode(text).ok()?, Vec::new());
        let mut reader = LzmaReader::new_mem_limit(&packed[..], u32::MAX, None).ok()?;
        reader.read_to_end(&mut viewer).ok()?;
        Some(viewer)
    }
}

fn main() {}
