//! `fettle-app --probe`: one web view, off screen, that does what a worker's page check tells it. It is no Tauri
//! app, so it meets no other instance and has no command that a page could reach.

use std::cell::{Cell, RefCell};
use std::io::Write;
use std::rc::Rc;

use fettle_engine::model::probe::{Answer, Order};
use fettle_engine::model::{Error, Result};
use gtk::prelude::{ContainerExt, GtkSettingsExt, GtkWindowExt, WidgetExt};
use gtk::{cairo, gio, glib};
use javascriptcore::ValueExt;
use tokio::sync::{mpsc, oneshot};
use webkit2gtk::{
    DownloadExt, LoadEvent, PermissionRequestExt, SnapshotOptions, SnapshotRegion, URIRequestExt,
    URIResponseExt, UserContentInjectedFrames, UserContentManager, UserContentManagerExt, UserScript,
    UserScriptInjectionTime, WebContext, WebContextExt, WebResource, WebResourceExt, WebView, WebViewExt,
    WebsiteDataManagerExtManual, WebsiteDataTypes,
};

/// Answers the orders on standard input until that closes.
pub fn serve() -> Result<()> {
    gtk::init().map_err(Error::internal)?;
    let (sender, mut lines) = mpsc::unbounded_channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
    });

    let view = View::open();
    glib::MainContext::default().block_on(async {
        while let Some(line) = lines.recv().await {
            let order = serde_json::from_str(&line).map_err(Error::internal)?;
            let mut pixels = Vec::new();
            let answer = match view.obey(order, &mut pixels).await {
                _ if view.has_crashed.take() => Answer::Crashed,
                Ok(answer) => answer,
                Err(error) => Answer::Failed(error.to_string()),
            };
            let line = serde_json::to_string(&answer).map_err(Error::internal)? + "\n";
            let mut out = std::io::stdout();
            (out.write_all(line.as_bytes()).and_then(|()| out.write_all(&pixels)).and_then(|()| out.flush()))
                .map_err(Error::internal)?;
        }
        Ok(())
    })
}

type Outcome = Result<Answer, Box<dyn std::error::Error>>;

struct View {
    /// A hidden window would give the page no size, no frames and slow timers.
    window: gtk::OffscreenWindow,
    web: WebView,
    scripts: UserContentManager,
    loading: RefCell<Vec<(WebResource, String)>>,
    arrival: Cell<Option<oneshot::Sender<Answer>>>,
    has_crashed: Cell<bool>,
}

impl View {
    fn open() -> Rc<Self> {
        if let Some(desktop) = gtk::Settings::default() {
            // Coloured edges on text come and go with how the page is layered.
            desktop.set_gtk_xft_rgba(Some("none"));
            desktop.set_gtk_theme_name(Some("Adwaita"));
            desktop.set_gtk_enable_animations(true);
        }
        let context = WebContext::new_ephemeral();
        context.connect_download_started(|_, download| download.cancel());
        let settings = webkit2gtk::Settings::builder()
            .enable_page_cache(false)
            .media_playback_requires_user_gesture(true);
        let scripts = UserContentManager::new();
        let web = WebView::builder()
            .web_context(&context)
            .user_content_manager(&scripts)
            .settings(&settings.build())
            .is_muted(true)
            .build();
        web.connect_script_dialog(|_, dialog| {
            // A page that asks before it is left must not hold up the next.
            if dialog.dialog_type() == webkit2gtk::ScriptDialogType::BeforeUnloadConfirm {
                dialog.confirm_set_confirmed(true);
            }
            true
        });
        web.connect_print(|_, _| true);
        web.connect_authenticate(|_, request| {
            webkit2gtk::AuthenticationRequestExt::cancel(request);
            true
        });
        web.connect_run_file_chooser(|_, _| true);
        web.connect_run_color_chooser(|_, _| true);
        web.connect_enter_fullscreen(|_| true);
        web.connect_permission_request(|_, request| {
            request.deny();
            true
        });
        let window = gtk::OffscreenWindow::new();
        window.add(&web);
        window.show_all();

        let view = Rc::new(Self {
            window,
            web,
            scripts,
            loading: RefCell::default(),
            arrival: Cell::default(),
            has_crashed: Cell::default(),
        });
        view.follow();
        view
    }

    fn follow(self: &Rc<Self>) {
        let view = self.clone();
        self.web.connect_load_changed(move |web, event| {
            if event == LoadEvent::Committed {
                let response = web.main_resource().and_then(|page| page.response());
                view.arrive(Answer::Loaded(response.map_or(200, |response| response.status_code())));
            }
        });
        let view = self.clone();
        self.web.connect_load_failed(move |_, _, _, error| {
            // That is the last page, cut short by this one.
            if !error.matches(webkit2gtk::NetworkError::Cancelled) {
                view.arrive(Answer::Failed(error.to_string()));
            }
            true
        });
        let view = self.clone();
        self.web.connect_web_process_terminated(move |_, _| {
            view.has_crashed.set(true);
            view.arrive(Answer::Crashed);
        });
        let view = self.clone();
        self.web.connect_resource_load_started(move |_, resource, request| {
            view.loading.borrow_mut().push((resource.clone(), request.uri().unwrap_or_default().into()));
            let view = view.clone();
            resource.connect_finished(move |done| view.loading.borrow_mut().retain(|(it, _)| it != done));
        });
    }

    fn arrive(&self, answer: Answer) {
        if let Some(waiting) = self.arrival.take() {
            let _ = waiting.send(answer);
        }
    }

    async fn obey(&self, order: Order, pixels: &mut Vec<u8>) -> Outcome {
        match order {
            Order::Load { url, width, height, is_dark, setup } => {
                if let Some(desktop) =
                    gtk::Settings::default().filter(|it| it.is_gtk_application_prefer_dark_theme() != is_dark)
                {
                    desktop.set_gtk_application_prefer_dark_theme(is_dark);
                }
                self.web.set_size_request(width, height);
                self.window.resize(width, height);
                self.window.size_allocate(&gtk::Allocation::new(0, 0, width, height));
                self.load(&url, &format!("(setup => {{ {} }})({setup})", fettle_assets::CHECK)).await
            }
            Order::Run { script } => {
                let json = self.web.call_async_javascript_function_future(&script, None, None, None).await?;
                let loading = self.loading.borrow().iter().map(|(_, address)| address.clone()).collect();
                Ok(Answer::Ran { json: json.to_str().into(), loading })
            }
            Order::Picture { most_rows } => {
                let region = most_rows.map_or(SnapshotRegion::Visible, |_| SnapshotRegion::FullDocument);
                let surface = self.web.snapshot_future(region, SnapshotOptions::NONE).await?;
                let image =
                    cairo::ImageSurface::try_from(surface).map_err(|_| "The picture has no pixels.")?;
                let width = usize::try_from(image.stride())? / 4;
                let height = usize::try_from(image.height())?.min(most_rows.unwrap_or(usize::MAX));
                image.with_data(|data| pixels.extend_from_slice(&data[..width * height * 4]))?;
                Ok(Answer::Picture { width, height })
            }
        }
    }

    async fn load(&self, url: &str, script: &str) -> Outcome {
        if let Some(storage) = self.web.website_data_manager() {
            let (cleared, done) = oneshot::channel();
            let stored = WebsiteDataTypes::COOKIES
                | WebsiteDataTypes::LOCAL_STORAGE
                | WebsiteDataTypes::SESSION_STORAGE
                | WebsiteDataTypes::INDEXEDDB_DATABASES;
            storage.clear(stored, glib::TimeSpan(0), gio::Cancellable::NONE, |it| drop(cleared.send(it)));
            done.await??;
        }
        self.scripts.remove_all_scripts();
        let (frames, time) = (UserContentInjectedFrames::TopFrame, UserScriptInjectionTime::Start);
        self.scripts.add_script(&UserScript::new(script, frames, time, &[], &[]));
        self.loading.take();
        // Going to the same address again would only scroll, if it has a fragment.
        if url.contains('#') {
            self.go("about:blank").await?;
        }
        self.go(url).await
    }

    async fn go(&self, url: &str) -> Outcome {
        let (arrival, arrived) = oneshot::channel();
        self.arrival.set(Some(arrival));
        self.web.load_uri(url);
        Ok(arrived.await?)
    }
}
