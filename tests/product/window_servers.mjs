// A small dev server, with the habits of the real ones that matter to a preview.

import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

appendFileSync(`${process.env.HOME}/starts`, `BROWSER=${process.env.BROWSER}\n`);
if (existsSync("broken")) throw new Error("<b>The oven is cold</b>");
if (!process.env.PORT) process.stdin.on("end", () => process.exit(3)).resume();

const isOwn = ({ headers }) => headers.origin === `http://${headers.host}`;
const ownUrl = () => `http://localhost:${server.address().port}`;

const server = createServer(async (request, response) => {
  const send = (status, headers, body) => response.writeHead(status, headers).end(body);
  switch (request.url) {
    case "/style.css":
      return send(200, { "content-type": "text/css" }, readFileSync("style.css"));
    case "/login":
      if (!isOwn(request)) return send(403);
      return send(303, { "set-cookie": `${await text(request)}; HttpOnly`, location: `${ownUrl()}/account` });
    case "/account":
      return send(200, { "content-type": "text/html" }, request.headers.cookie);
    case "/events":
      return response.writeHead(200, { "content-type": "text/event-stream" }).write("data: streamed\n\n");
    case "/crash":
      console.error("Out of flour");
      return process.exit(1);
    default: {
      const framing = { "x-frame-options": "DENY", "content-security-policy": "frame-ancestors 'none'" };
      const page = `${readFileSync("index.html")}<a id="server" href="${ownUrl()}/account">${process.argv[2]}</a>`;
      return send(200, { "content-type": "text/html", ...framing }, page);
    }
  }
});

// It answers the first message with one text frame.
server.on("upgrade", (request, socket) => {
  if (!isOwn(request)) return socket.destroy();
  const key = `${request.headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
  const accept = `Sec-WebSocket-Accept: ${createHash("sha1").update(key).digest("base64")}`;
  socket.on("error", () => {});
  socket.write(`HTTP/1.1 101 OK\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n${accept}\r\n\r\n`);
  socket.once("data", () => socket.write(Buffer.from("\x81\x05hello", "latin1")));
});

const api = createServer((_, response) => response.writeHead(404).end("{}")).listen(0, "127.0.0.1", () => {
  console.log(`API listening on port ${api.address().port}`);
  server.listen(process.env.PORT ?? 0, "127.0.0.1", () => console.log(`  \x1b[1mLocal\x1b[0m: ${ownUrl()}/`));
});
