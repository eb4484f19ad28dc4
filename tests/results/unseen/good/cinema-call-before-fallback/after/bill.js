{
  const apply = (props) => { document.documentElement.dataset.bill = props.bill; };
  apply(dc_set_props({
    "bill": { "label": "Programme", "type": "select", "options": ["Original", "Tickets", "Marquee"], "value": "Original" },
  }));
  window.addEventListener("dc:propschange", (event) => apply(event.detail.props));
}
