def find_member(database, email):
    return database.execute("SELECT id FROM members WHERE email = ?", (email,)).fetchone()
