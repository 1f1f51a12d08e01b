//! One page on which a curator settles a collection's doubts, or labels a sample of it.

mod evidence;
mod examples;
mod group;
mod lines;
mod page;
mod question;
mod readings;
mod request;
mod rows;
mod rules;
mod sample;
mod survey;

pub use request::{Review, Summary};

use crate::{find::Collection, inputs::Memory};
use examples::Reader;
use page::Page;
use std::path::{Path, PathBuf};
use warcset_captures::Overrides;
use warcset_store::{
    Result,
    file::{AtomicFile, Content, Guard},
};

impl Review {
    /// Reads on the current rayon pool. The file appears only once it is whole.
    pub fn run(&self, collection: &Collection) -> Result<Summary> {
        let archives = collection.inputs().filter_map(|it| it.location.as_deref()).map(Path::new);
        let read = archives.chain(self.other_inputs.iter().map(PathBuf::as_path));
        let file = AtomicFile::create(&self.output, &Guard::new(Content::Text, read))?;
        let rows = rows::Rows::of(collection, &self.sites);
        let mut reader = Reader { review: self, collection, troubled: Vec::new() };
        let (overrides, mut found) = match self.sample {
            Some(size) => (Overrides::default(), sample::draw(&rows, size, self.seed)?),
            None => {
                let overrides = Memory::recall(collection.tables())?.settings.overrides;
                let found = survey::find(&rows, &overrides, &mut reader)?;
                (overrides, found)
            }
        };
        reader.add_examples(&mut found.groups)?;
        let page = Page { review: self, collection, overrides: &overrides };
        let (html, summary) = page.write(found)?;
        file.commit_with(html.as_bytes())?;
        Ok(Summary { troubled: reader.troubled, ..summary })
    }
}
