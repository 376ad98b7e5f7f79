module.exports = {
  port: Number(process.env.PORT || 3000),
  secret: process.env.SECRET_KEY || 'development-only',
  usersFile: process.env.USERS_FILE || 'data/users.json',
  apiPrefix: '/api',
};
