const params = new URLSearchParams(location.search);

if (params.has('notice')) {
  document.getElementById('notice').innerHTML = params.get('notice'); // flaw: 79
}

if (params.has('q')) {
  document.getElementById('summary').textContent = `Results for ${params.get('q')}`;
}
