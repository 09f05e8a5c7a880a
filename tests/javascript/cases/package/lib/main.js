var exec = require('child_process').exec

function wait(seconds) { exec('sleep ' + seconds) }

module.exports = function (options) {
  function Pinger(host) { this.host = host }
  Pinger.prototype.ping = function () {
    wait(1)
    exec('ping ' + this.host) // flaw: 78
  }
  return Pinger
}
