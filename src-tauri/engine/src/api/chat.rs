//! Conversations. A message is queued like any other run, from [`RunSpec::chat`](crate::model::RunSpec::chat).

use super::{Engine, Project};
use crate::model::{Chat, ChatId, Error, ErrorCode, Image, ImageId, Result, RunRecord, RunSpec};
use crate::runs;
use crate::store::{Store, chats};

/// What the models' own services accept.
const LARGEST_IMAGE: usize = 5_000_000;
const MOST_IMAGES: usize = 10;
const MEDIA_TYPES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

impl Engine {
    /// The one that was last written to comes first.
    pub async fn chats(&self, project: &Project) -> Result<Vec<Chat>> {
        chats::list(&self.store, project.root()).await
    }

    /// Oldest first.
    pub async fn chat_turns(&self, project: &Project, chat: &ChatId) -> Result<Vec<RunRecord>> {
        Ok(chats::turns(&self.store, project.root(), chat).await?.into_iter().map(|(run, _)| run).collect())
    }

    /// Keeps a picture for a message that is yet to be sent. `name` is what the person knows it by.
    pub async fn add_image(&self, name: &str, bytes: Vec<u8>) -> Result<ImageId> {
        let media_type = infer::get(&bytes).map(|kind| kind.mime_type());
        let Some(media_type) = media_type.filter(|media_type| MEDIA_TYPES.contains(media_type)) else {
            return Err(Error::new(
                ErrorCode::BadInput,
                format!("{name} is not a PNG, JPEG, GIF or WebP picture."),
            )
            .with_fix("Export it in one of those formats."));
        };
        if bytes.len() > LARGEST_IMAGE {
            let message = format!("{name} is larger than {} MB.", LARGEST_IMAGE / 1_000_000);
            return Err(Error::new(ErrorCode::TooLarge, message).with_fix("Crop it or scale it down."));
        }
        chats::add_image(&self.store, &Image { media_type: media_type.to_owned(), bytes }, None).await
    }

    pub async fn image(&self, id: &ImageId) -> Result<Image> {
        chats::image(&self.store, id).await
    }

    /// The turn that a person must decide about before this one can start.
    pub async fn blocker(&self, run: &RunRecord) -> Result<Option<RunRecord>> {
        Ok(runs::queue(&self.store).await?.blocker(run).cloned())
    }
}

pub(super) async fn check_message(store: &Store, spec: &RunSpec) -> Result<()> {
    if spec.request.is_none() && spec.images.is_empty() {
        return Err(Error::new(ErrorCode::BadInput, "The message is empty.").with_fix("Say what you want."));
    }
    if spec.images.len() > MOST_IMAGES {
        let message = format!("A message can have up to {MOST_IMAGES} pictures.");
        return Err(Error::new(ErrorCode::TooLarge, message).with_fix("Send the others in the next one."));
    }
    // A draft can outlive its pictures.
    for image in &spec.images {
        chats::image(store, image).await?;
    }
    Ok(())
}
