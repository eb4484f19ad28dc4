// Loaded into every Node process of a stage. A server that asks for a certain port gets a free one instead, since
// the person's own server may hold that port or want it later. A file named after that port holds the one given.

const fs = require("node:fs");
const net = require("node:net");
const path = require("node:path");

const LOCAL = [undefined, "localhost", "127.0.0.1", "::1", "0.0.0.0", "::"];
const noteOf = (port) => path.join(__dirname, String(port));
const { listen } = net.Server.prototype;
const { connect } = net.Socket.prototype;

net.Server.prototype.listen = function (first, ...rest) {
  const hasOptions = typeof first === "object" && first !== null;
  const asked = Number(hasOptions ? first.port : first);
  if (!(asked > 0)) return listen.call(this, first, ...rest);
  this.prependOnceListener("listening", () => {
    const given = String(this.address().port);
    fs.writeFileSync(noteOf(asked), given);
    this.once("close", () => givenFor(asked) === given && fs.rmSync(noteOf(asked), { force: true }));
  });
  return listen.call(this, hasOptions ? { ...first, port: 0 } : 0, ...rest);
};

// The servers of one script reach each other, and not their twins outside.
net.Socket.prototype.connect = function (...given) {
  // `net.connect` passes its arguments on as one marked list.
  const list = Array.isArray(given[0]) ? given[0] : given;
  const options = list[0];
  const port = options?.port && LOCAL.includes(options.host) && givenFor(options.port);
  if (port) list[0] = { ...options, port: Number(port) };
  return connect.apply(this, given);
};

function givenFor(port) {
  try {
    return fs.readFileSync(noteOf(port), "utf8");
  } catch {
    return undefined;
  }
}
