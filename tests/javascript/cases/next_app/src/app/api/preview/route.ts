export async function POST(request: Request) {
  const { url } = await request.json()
  return fetch(url) // flaw: 918
}
