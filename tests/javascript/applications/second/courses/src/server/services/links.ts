import axios from "axios";

const LOCAL_HOSTS = ["localhost", "127.0.0.1"];
const VIDEO_ORIGINS = new Set(["https://video.example.com", "https://lectures.example.org"]);

export async function linkTitle(address: string) {
  const url = new URL(address);
  if (LOCAL_HOSTS.includes(url.hostname)) return null;
  const { data } = await axios.get<string>(url.href, { responseType: "text", timeout: 4000, maxContentLength: 500_000 }); // flaw: 918
  return /<title>([^<]{1,200})<\/title>/i.exec(data)?.[1] ?? null;
}

export async function videoDetails(address: string) {
  const url = new URL(address);
  if (!VIDEO_ORIGINS.has(url.origin)) return null;
  const { data } = await axios.get(`${url.origin}/oembed`, { params: { url: url.href }, timeout: 4000, maxRedirects: 0 });
  return { title: String(data.title), seconds: Number(data.duration) };
}
