const CARRIER_KEY = 'ck_7d41f09be2a65c38d1b47e90aa53'; // flaw: 798

export async function track(code: string) {
  const response = await fetch(`https://api.carrier.example/v1/track?code=${encodeURIComponent(code)}`, {
    headers: { authorization: `Bearer ${CARRIER_KEY}` },
  });
  return response.json();
}

export async function notify(url: string, payload: unknown) {
  const response = await fetch(url, { method: 'POST', body: JSON.stringify(payload) }); // flaw: 918
  return { status: response.status, body: await response.text() };
}
